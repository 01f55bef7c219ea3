package archive_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"wamcp/domain"
	"wamcp/domain/store/archive"
)

// follower reads the news of an archive as a client does, keeping nothing but a waypoint's text.
type follower struct {
	fixture
	waypoint, query string
	unlisted        archive.Unlisted
}

func (f fixture) follow() *follower {
	follower := &follower{fixture: f}
	f.read(func(r *archive.Reader) error {
		follower.waypoint = r.ShowWaypoint(archive.Waypoint{Position: r.JournalEnd(), Synced: noon})
		return nil
	})
	return follower
}

// page takes up to limit rows, and moves on past them.
func (f *follower) page(limit int) (rows []archive.Changed) {
	f.Helper()
	f.read(func(r *archive.Reader) error {
		point, err := r.Waypoint(f.waypoint)
		f.ok(err)
		f.unlisted, err = r.UnlistedAfter(point.Position, archive.Filter{})
		f.ok(err)
		page, err := r.News(archive.Filter{After: point.Position, Query: f.query, Limit: limit + 1})
		list := page.Rows
		switch {
		case len(list) > limit:
			list, point.Position = list[:limit], list[limit-1].Position
		case page.Resume != nil:
			point.Position = *page.Resume
		default:
			point.Position = r.JournalEnd()
		}
		for _, row := range list {
			rows = append(rows, row.Item)
		}
		f.waypoint = r.ShowWaypoint(point)
		return err
	})
	return rows
}

// expect reads all that is new, each row as its change, its text and any details.
func (f *follower) expect(what string, want ...string) {
	f.Helper()
	rows := f.page(1000)
	var got []string
	for _, row := range rows {
		line := []string{string(row.News.Change), row.Message.Text}
		if row.News.PreviousText != "" {
			line = append(line, "was", row.News.PreviousText)
		}
		for _, response := range row.News.Responses {
			line = append(line, map[bool]string{false: "+", true: "-"}[response.Removed]+response.Emoji+strings.Join(response.Choices, ","))
		}
		got = append(got, strings.TrimSpace(strings.Join(line, " ")))
	}
	if !slices.Equal(got, want) {
		f.Errorf("%s: got %q, want %q", what, got, want)
	}
}

func does(actor domain.Address, kind domain.ChangeKind, target domain.Incoming, second int, value string) domain.Batch {
	return domain.Batch{Changes: []domain.Change{{Target: target.Key, Kind: kind, Actor: actor, At: at(second), Value: value}}}
}

func undecrypted(m domain.Incoming) domain.Incoming {
	m.Type, m.Text, m.Missing = domain.UnsupportedMessage, "", true
	return m
}

func TestNewsSaysWhatHappened(t *testing.T) {
	f := open(t).follow()
	one, two, three := says(ana, ana, 0, "um"), says(ana, me, 1, "dois"), says(ana, ana, 2, "três")
	f.apply(live(one), live(two), does(ana, domain.ChangeEdit, one, 3, "uno"), does(ana, domain.ChangeReaction, two, 4, "👍"))
	f.expect("changes to new messages", "arrived uno was um", "arrived dois")
	f.apply(live(one), past(one, two), does(ana, domain.ChangeReaction, two, 5, "👍"), does(ana, domain.ChangeRead, two, 5, ""),
		does(me, domain.ChangeEdit, one, 6, "forjado"), does(ana, domain.ChangeEdit, one, 2, "atrasado"))
	f.expect("repeats, receipts and changes with no effect")
	f.apply(does(ana, domain.ChangeReaction, two, 7, ""), does(ana, domain.ChangeEdit, one, 8, "one"),
		does(ana, domain.ChangeEdit, one, 9, "ein"), does(me, domain.ChangeReaction, one, 9, "🎉"))
	f.expect("several changes", "reacted dois -👍", "edited ein was uno +🎉")
	f.apply(does(ana, domain.ChangeEdit, one, 3600, "tarde"))
	f.expect("a late edit", "attempted ein")
	f.apply(does(ana, domain.ChangeEdit, one, 10, "segredo"), does(ana, domain.ChangeRevoke, one, 11, ""))
	f.expect("a deletion", "deleted")

	f.apply(live(undecrypted(three)))
	f.expect("a placeholder", "arrived")
	if len(f.unlisted.Undecrypted) != 1 {
		t.Errorf("the placeholder is not reported: %+v", f.unlisted)
	}
	f.apply(live(three))
	f.expect("its message", "arrived três")

	call := says(ana, ana, 20, "chamada")
	call.Type, call.Details.Call = domain.CallMessage, &domain.Call{}
	f.apply(live(call))
	f.expect("a call", "arrived chamada")
	f.apply(does(ana, domain.ChangeCallEnded, call, 21, domain.MissedCall))
	f.expect("its end", "updated chamada")
}

func TestNewsOfSharedAndKeptMessages(t *testing.T) {
	f := open(t).follow()
	shared := says(group, ana, 0, "partilhada")
	f.share(shared)
	f.expect("a bundle", "arrived partilhada")
	f.apply(past(says(group, ana, 5, "partilhada")))
	f.expect("the real message, under another key")
	f.ok(f.Apply(t.Context(), does(ana, domain.ChangeRevoke, shared, 6, ""), archive.WriteOptions{KeepDeleted: true}))
	f.expect("a deletion with keep_deleted", "deleted partilhada")
}

func TestAQueryKeepsTheNewsThatItCannotJudge(t *testing.T) {
	f := open(t).follow()
	edited, deleted, photo := says(ana, ana, 0, "dois bolos"), says(ana, ana, 1, "guia"), says(ana, ana, 2, "foto")
	photo.Type, photo.Details.Media = domain.ImageMessage, &domain.Media{Mime: "image/jpeg"}
	f.apply(live(edited, deleted))
	f = f.follow()
	f.query = "bolo -milho"
	f.apply(live(says(ana, ana, 3, "Bolo"), says(ana, ana, 4, "torta"), says(ana, ana, 5, "bolo de milho"), photo),
		does(ana, domain.ChangeEdit, edited, 6, "duas tortas"), does(ana, domain.ChangeRevoke, deleted, 7, ""))
	f.expect("bolo", "arrived Bolo", "arrived foto", "edited duas tortas was dois bolos", "deleted")
}

func TestNewsOutlivesAMerge(t *testing.T) {
	f := open(t).follow()
	mine, hers := says(ana, me, 0, "minha"), says(ana, ana, 1, "dela")
	f.apply(live(mine), live(hers))
	f.expect("by number", "arrived minha", "arrived dela")
	f.apply(live(says(anaLID, anaLID, 1, "dela")), live(says(anaLID, anaLID, 2, "outra")), does(anaLID, domain.ChangeReaction, says(anaLID, me, 0, "minha"), 3, "👍"))
	f.apply(alias(ana, anaLID))
	f.expect("by hidden address, with a second copy", "arrived outra", "reacted minha +👍")
}

func TestRemovedMessagesAndPeopleLeaveTheJournal(t *testing.T) {
	f := open(t)
	kept, old := says(group, ana, 0, "fica"), says(bia, bia, -3600, "velha")
	f.apply(live(kept))
	before := f.follow()
	f.apply(live(old))
	after := f.follow() // whose waypoint names the event that goes
	_, err := f.Expire(t.Context(), at(-60))
	f.ok(err)
	f.apply(does(bia, domain.ChangeReaction, kept, 1, "👍"))
	var footprint archive.Footprint
	f.read(func(r *archive.Reader) error {
		person, err := r.Person(bia.Phone())
		footprint = archive.Footprint{IDs: []domain.PersonID{person.ID}, Chats: []domain.ChatID{domain.ChatID("c" + person.ID[1:])}}
		return err
	})
	f.ok(f.ErasePerson(t.Context(), footprint, at(-7200), nil))
	f.apply(live(says(ana, ana, 2, "nova")), past(old))
	before.expect("from before", "arrived nova", "arrived velha")
	after.expect("from after", "arrived nova", "arrived velha")
}

func TestHistoryPushesNothingLiveOutOfTheJournal(t *testing.T) {
	f := open(t).follow()
	f.apply(live(says(ana, ana, 0, "ao vivo")))
	var old []domain.Incoming
	for i := range 10_001 {
		old = append(old, says(bia, bia, i-20_000, fmt.Sprint("antiga ", i)))
	}
	f.apply(past(old...))
	searching := *f
	searching.query = `"antiga 7000"`
	searching.expect("a query, as far as one call reads")
	searching.expect("going on", "arrived antiga 7000")
	rows := f.page(2)
	if got := rows[0].Message.Text + ", " + rows[1].Message.Text; got != "ao vivo, antiga 1" || !f.unlisted.History || !f.unlisted.Until.IsZero() {
		t.Errorf("got %s, with %+v", got, f.unlisted)
	}
	f = f.follow()
	f.apply(live(says(ana, ana, 1, "depois")))
	if f.expect("from a later waypoint", "arrived depois"); f.unlisted.History {
		t.Error("a later waypoint is said to lack history")
	}
}

func TestAWaypointOlderThanTheJournalGivesWhatIsLeft(t *testing.T) {
	f := open(t).follow()
	f.apply(live(says(ana, ana, 0, "esquecida")))
	f.tamper(`WITH RECURSIVE numbers (n) AS (VALUES (1) UNION ALL SELECT n + 1 FROM numbers WHERE n < 55000)
		INSERT INTO journal (seq) SELECT n + (SELECT max(seq) FROM journal) FROM numbers;
		UPDATE meta SET value = json_set(value, '$.live.count', 55001) WHERE name = 'journal'`)
	f.apply(live(says(ana, ana, 1, "lembrada")))
	if f.expect("after trimming", "arrived lembrada"); time.Since(f.unlisted.Until).Abs() > time.Hour {
		t.Errorf("events are said to be lost until %v", f.unlisted.Until)
	}
	if f.expect("going on"); !f.unlisted.Until.IsZero() {
		t.Error("the next waypoint is said to be too old")
	}
}

func TestAWaypointIsChecked(t *testing.T) {
	f := open(t)
	f.apply(live(says(ana, ana, 0, "antes")))
	early := f.follow()
	backup := fixture{TB: t, path: f.path + ".backup"}
	f.ok(f.CopyTo(t.Context(), backup.path))
	f.apply(live(says(ana, ana, 1, "perdida")))
	late := f.follow().waypoint

	var err error
	backup.Archive, err = archive.Open(t.Context(), backup.path)
	f.ok(err)
	defer backup.Close()
	backup.apply(live(says(ana, ana, 2, "nova"), says(ana, ana, 3, "outra")))
	early.fixture = backup
	early.expect("from before the backup", "arrived nova", "arrived outra")

	refuses := func(f fixture, text, reason string) {
		err := f.Read(t.Context(), archive.Unrestricted, func(r *archive.Reader) error {
			_, err := r.Waypoint(text)
			return err
		})
		if !domain.HasCode(err, domain.InvalidRequest) || !strings.Contains(err.Error(), reason) {
			t.Errorf("%q gave %v", text, err)
		}
	}
	refuses(backup, late, "backup")
	refuses(open(t), late, "another profile")
	for i := range late {
		refuses(f, late[:i], "damaged")
		refuses(f, late[:i]+string(late[i]^1)+late[i+1:], "damaged")
	}
}
