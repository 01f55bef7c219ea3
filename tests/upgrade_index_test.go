package tests

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"strings"
	"testing"

	"wamcp/domain/store/locks"
	"wamcp/domain/store/sqlite"
)

// bucketOfID is how the archive's third format files a message under WhatsApp's ID.
func bucketOfID(waID string) int64 {
	sum := sha256.Sum256([]byte(waID))
	return int64(binary.BigEndian.Uint64(sum[:])>>4) >> 12 << 12
}

// inRelease3 is a world with the data of release 3, to which statements have added what that release would have written.
func inRelease3(t *testing.T, statements ...string) *world {
	t.Helper()
	w := fromRelease(t, releases+"/3")
	db, err := sqlite.OpenForWriting(w.inProfile("archive.db"))
	w.ok(err)
	for _, statement := range statements {
		_, err = db.Exec(strings.ReplaceAll(statement, "$ANA", `(SELECT min(id) FROM parties WHERE name = 'Ana Lima')`), bucketOfID("PURGED"))
		w.ok(err)
	}
	w.ok(db.Close())
	return w
}

func TestAnUpgradeErasesWhatEarlierDeletionsLeft(t *testing.T) {
	// The raw form is a text whose context quotes the message PURGED.
	raw := "\x32\x21\x0a\x02oi\x8a\x01\x1a\x0a\x06PURGED\x1a\x10\x0a\x0eraw cajazeiral"
	w := inRelease3(t,
		`INSERT INTO search (rowid, words, tags) VALUES (1, 'jabuticabal', '')`,
		`DELETE FROM search WHERE rowid = 1`,
		`INSERT INTO pruned_messages VALUES (?1, $ANA)`,
		`INSERT INTO changes VALUES (?1, 'PURGED', $ANA, $ANA, 1, $ANA, 1, 'umbuzeiral', 1)`,
		`INSERT INTO messages VALUES (2, 4096, $ANA, 1, 0, 0, 'REPLY', 'era essa', '{"reply":{"id":"PURGED","text":"pitangueiral"}}')`,
		`INSERT INTO messages VALUES (3, 8192, $ANA, 1, 0, 0, 'OTHER', 'e essa', '{"reply":{"id":"UNSEEN","text":"goiabeiral"}}')`,
		`INSERT INTO raw_messages VALUES (2, x'`+hex.EncodeToString([]byte(raw))+`')`)
	words := []string{"jabuticabal", "umbuzeiral", "pitangueiral", "cajazeiral"}
	w.equal("traces before", strings.Count(w.tracesOf(words...), " in "), len(words))
	c := w.serve("--offline")
	w.forgets(words...)
	w.contains("the quote of a message that was not deleted", c.call("find", `{"query": "essa"}`).raw, "goiabeiral")
}

func TestALargeIndexIsBuiltThroughAKillByAnyProcess(t *testing.T) {
	w := inRelease3(t, `WITH RECURSIVE numbers (n) AS (VALUES (1) UNION ALL SELECT n + 1 FROM numbers WHERE n < 70000)
		INSERT INTO messages SELECT (1700000000 + n) << 16, n << 12, $ANA, 1, 0, 0, n, iif(n % 10000, 'oi', 'marco'), '' FROM numbers`,
		`UPDATE parties SET messages = messages + 70000 WHERE id = $ANA`)
	// While this is held, no process goes on with the index.
	lock := locks.New(w.inProfile("index.lock"))
	w.ok(lock.Lock())
	first := w.serve("--offline")
	w.contains("the status", first.call("status", `{}`).raw, `"indexing":{"percent":28}`)
	w.equal("a read meanwhile", len(first.call("get_messages", `{"selector": "Ana Lima", "limit": 3}`).Messages), 3)
	w.ok(lock.Close())
	w.eventually("a report of progress", func() bool { return strings.Contains(first.stderr.String(), "percent=") })
	first.kill()

	second, third := w.serve("--offline"), w.serve("--offline")
	for _, c := range []*client{second, third} {
		var found result
		w.eventually("a search to be answered", func() bool {
			found = c.try("find", `{"query": "marco", "period": "2023"}`)
			return found.Error == nil || found.Error.Code != "indexing"
		})
		w.equal("the hits of the first answer", len(found.Messages), 7)
		w.equal("the status speaks of it", strings.Contains(c.call("status", `{}`).raw, "indexing"), false)
	}
}

// An entry that was made in another way could never be erased, and searches by chat would miss it.
func TestAProcessOfTheEarlierReleaseCannotAddToTheNewIndex(t *testing.T) {
	w := inRelease3(t)
	w.run("call", "--offline", "status")
	db, err := sqlite.OpenForWriting(w.inProfile("archive.db"))
	w.ok(err)
	defer db.Close()
	_, err = db.Exec(`INSERT INTO search (rowid, words, tags) VALUES (1, 'oi', '0c2 0s2 0t0')`)
	w.equal("its statement fails", sqlite.IsFailure(err), true)
}
