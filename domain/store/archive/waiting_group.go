package archive

import (
	"slices"

	"wamcp/domain"
	"wamcp/domain/replies"
)

const (
	// maxMentions is how many unanswered mentions of a group are counted.
	maxMentions = 10
	// followUp is how long after a mention its sender's messages are taken to go on with it.
	followUp = 15 * minute
	// unquotedAnswer is how long after a mention a post with no quote can answer it.
	unquotedAnswer = 3 * hour
	// remarkLife is how long a reply that asks nothing waits, while the owner goes on to other things.
	remarkLife = 7 * day
)

// post is a message of the owner's in a group, with whom it addresses.
type post struct {
	row
	reply     *domain.Reply
	mentioned []int64
}

func (r *Reader) postOf(m *row) post { return post{*m, r.extraOf(m).Reply, r.mentionedIn(m)} }

func (r *Reader) mentionedIn(m *row) (people []int64) {
	domain.ReplaceMentions(m.text, func(a domain.Address) string {
		people = append(people, r.partyAt(a))
		return ""
	})
	return people
}

// findMentions reads back through the messages of a group that mention or answer the owner. Each needs an answer of its own.
func (wr *waitReader) findMentions(w *wait) {
	lastMine := wr.party(w.tail.chat).lastMine
	var posts []post // those after the key readBackTo, oldest first
	readBackTo := firstKey(maxTime)
	if w.whole {
		wr.at(w.tail, maxMentions) // in one query
	}
	for i := range maxJudged {
		m := wr.at(w.tail, i)
		if m == nil {
			return
		}
		if len(w.open) == maxMentions {
			break
		}
		isReply := wr.extraOf(m).Reply != nil && !slices.Contains(wr.mentionedIn(m), owner)
		if kind := wr.kindOf(m); kind.Closes() || isReply && kind == replies.Greeting {
			if i == len(w.signOffs) && m.key > lastMine && !wr.ownerReacted(m) {
				w.signOffs = append(w.signOffs, *m)
			}
			continue
		}
		earlier, reacted := wr.after(m, min(readBackTo, max(lastMine, m.key+firstKey(followUp))))
		posts, readBackTo = append(earlier, posts...), m.key
		if reacted || wr.isAnswered(m, posts) || isReply && wr.isPassedOver(m, posts) {
			continue
		}
		w.open = append(w.open, *m)
		if !w.whole {
			return
		}
	}
	w.atLeast = true
}

// after lists the owner's posts that follow a mention, up to a key, and reports whether the owner reacted to the mention or to a follow-up.
func (wr *waitReader) after(mention *row, through int64) (posts []post, reacted bool) {
	reacted = wr.ownerReacted(mention)
	for _, m := range wr.rows(`(SELECT key, sender, flags FROM messages WHERE chat = ?1 AND key > ?2 AND key <= ?3 ORDER BY key LIMIT ?4 + 0) later
		CROSS JOIN messages m ON m.key = later.key WHERE later.sender = ?5 OR later.sender = ?6 AND later.flags & ?7 AND later.key < ?8`,
		mention.chat, mention.key, through, replyWindow, owner, mention.sender, int(flagChanged), mention.key+firstKey(followUp)) {
		switch {
		case m.sender != owner:
			reacted = reacted || isFollowUp(mention, &m) && wr.ownerReacted(&m)
		case !m.flags.has(unspoken) && m.kind != systemType:
			posts = append(posts, wr.postOf(&m))
		}
	}
	return posts, reacted
}

func isFollowUp(mention, m *row) bool {
	return m.sender == mention.sender && m.key > mention.key && secondsBetween(mention, m) < followUp && !m.flags.has(flagToMe)
}

// isAnswered reports whether one of the owner's later posts answers a mention.
func (wr *waitReader) isAnswered(mention *row, posts []post) bool {
	const unquotedPosts = 3
	for i := range posts {
		p := &posts[i]
		switch {
		case p.reply != nil && wr.quotes(p.reply, mention):
			return true
		case slices.Contains(p.mentioned, mention.sender) && wr.kindOf(&p.row) != replies.Wish:
			return true
		case p.reply == nil && p.mentioned == nil && i < unquotedPosts && wr.answersUnquoted(&p.row, mention):
			return true
		}
	}
	return false
}

// quotes reports whether a reply is to a mention, or to a follow-up of it.
func (wr *waitReader) quotes(reply *domain.Reply, mention *row) bool {
	if reply.ID == mention.waID {
		return true
	}
	if wr.partyAt(reply.Sender) != mention.sender {
		return false
	}
	quoted, found := wr.find(mention.chat, mention.sender, reply.ID)
	return found && isFollowUp(mention, &quoted)
}

// answersUnquoted reports whether a post soon after a mention takes up its verb, or is a bare answer with nobody else in between.
func (wr *waitReader) answersUnquoted(m, mention *row) bool {
	if secondsBetween(mention, m) > unquotedAnswer {
		return false
	}
	words := wr.wordsOf(m)
	return replies.Echoes(wr.wordsOf(mention), words) || replies.Responds(words) && !wr.exists(
		`SELECT 1 FROM messages m WHERE chat = ? AND key > ? AND key < ? AND sender NOT IN (?, ?) AND `+isTurn+` LIMIT 1`, m.chat, mention.key, m.key, owner, mention.sender)
}

// isPassedOver reports whether a reply to the owner asks nothing, and the owner has said something in the group long after it.
func (wr *waitReader) isPassedOver(reply *row, posts []post) bool {
	return reply.is(domain.TextMessage) && !wr.expectationOf(reply).Asks() &&
		slices.ContainsFunc(posts, func(p post) bool {
			return secondsBetween(reply, &p.row) > remarkLife && wr.kindOf(&p.row) == replies.Content && !replies.Opens(p.text)
		})
}
