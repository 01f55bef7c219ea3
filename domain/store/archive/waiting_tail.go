package archive

import (
	"fmt"
	"slices"
)

// tail is the end of a chat, newest first. It is read only as far as it is needed.
type tail struct {
	chat    int64
	inGroup bool
	// source selects its messages m, and ends in a WHERE clause.
	source string
	rows   []row
	// ended is true once rows has them all.
	ended bool
}

// unspoken marks the rows that are nobody's turn in a conversation.
const unspoken = flagDeleted | flagAutomatic | flagQuiet

// isTurn is a condition on messages m. A call by the owner answers; one from somebody else does not wait.
var isTurn = fmt.Sprintf(`m.type != %d AND NOT m.flags & %d AND (m.type != %d OR m.sender = %d)`, systemType, unspoken, callType, owner)

// tails starts the tail of each selected chat in which somebody may wait, with one query for each kind of chat.
func (wr *waitReader) tails(selected string, from int64) []*tail {
	turns := `messages m WHERE ` + isTurn + ` AND ` + wr.notEnded()
	start := func(condition, source string, inGroup bool) []*tail {
		head := `(SELECT key FROM ` + source + ` AND m.chat = p.id AND m.key < ?2 ORDER BY m.key DESC LIMIT 1)`
		if source == turns { // it is mostly the chat's last message, which saves reading a page of the index
			head = `coalesce((SELECT key FROM ` + source + ` AND m.key = last_key AND last_key < ?2), ` + head + `)`
		}
		newest := wr.rows(`parties p CROSS JOIN messages m WHERE last_key >= max(?1, 1) AND `+selected+` AND `+condition+` AND m.key = `+head, from, wr.end)
		all := make([]*tail, len(newest))
		for i := range newest {
			all[i] = &tail{chat: newest[i].chat, inGroup: inGroup, source: source, rows: newest[i : i+1 : i+1]}
		}
		return all
	}
	if wr.View == AwaitingThem {
		return slices.Concat(start(`kind = 'direct'`, turns, false), wr.narrowToAsked(start(`kind = 'group' AND last_mine > 0`, turns, true)))
	}
	isUnanswered := fmt.Sprintf(`(last_key > last_mine OR (SELECT flags FROM messages WHERE key = last_mine) & %d)`, flagDeleted)
	toMe := `messages m INDEXED BY messages_to_me WHERE m.flags & 2 AND ` + isTurn + ` AND ` + wr.notEnded()
	return slices.Concat(start(`kind = 'direct' AND `+isUnanswered, turns, false), start(`kind = 'group'`, toMe, true))
}

// at is the message that has i newer ones in a tail, or nil.
func (r *Reader) at(t *tail, i int) *row {
	for i >= len(t.rows) && !t.ended {
		had, more := len(t.rows), max(2*len(t.rows), i+1-len(t.rows))
		// With a bare parameter as its limit, SQLite would prepare the statement again at each use.
		t.rows = r.appendRows(t.rows, t.source+` AND m.chat = ? AND m.key < ? ORDER BY m.key DESC LIMIT ? + 0`, t.chat, t.rows[had-1].key, more)
		t.ended = len(t.rows) < had+more
	}
	if i >= len(t.rows) {
		return nil
	}
	return &t.rows[i]
}

func chatsOf(tails []*tail) []int64 { return mapped(tails, func(t *tail) int64 { return t.chat }) }
