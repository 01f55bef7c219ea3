package archive

import (
	"strconv"

	"wamcp/domain"
)

// maxNotJudged is how many of the chats that cannot be judged are named.
const maxNotJudged = 5

// cannotBeJudged is a condition on parties. A file does not say who exported it, and records no mentions or replies.
func cannotBeJudged(view ChatView) string {
	lacks := `last_mine = 0`
	if view == AwaitingReply {
		lacks += ` OR kind = 'group'`
	}
	return `origin = ` + strconv.Itoa(int(importedChat)) + ` AND (` + lacks + `)`
}

// notJudged names the selected chats that cannot be judged, and have messages from a key on. It is nil if there are none.
func (r *Reader) notJudged(view ChatView, selected string, from int64) *domain.NotJudged {
	chats := r.intColumn(`SELECT id FROM parties WHERE last_key >= max(?, 1) AND `+cannotBeJudged(view)+` AND `+selected+` ORDER BY last_key DESC`, from)
	if len(chats) == 0 {
		return nil
	}
	named := mapped(chats[:min(len(chats), maxNotJudged)], func(id int64) domain.UnjudgedChat {
		chat := r.party(id)
		reason := domain.OwnerUnknown
		if from, _ := r.fact(id, factReceivedFrom); from != "" {
			reason = domain.OthersChat
		} else if chat.kind == domain.GroupChat && view == AwaitingReply {
			reason = domain.NoMentions
		}
		return domain.UnjudgedChat{Chat: r.showChat(chat), Reason: reason}
	})
	return &domain.NotJudged{Count: len(chats), Latest: named}
}
