package chats

import (
	_ "embed"
	"strings"

	"wamcp/cmd/wamcp/internal/web/local"
	"wamcp/cmd/wamcp/internal/web/local/ticks"
	"wamcp/cmd/wamcp/internal/web/page"
	"wamcp/domain"
	"wamcp/domain/service/query"
)

//go:embed search.html
var searchPage page.Template

// maxNames is how many of the chats whose name fits are listed.
const maxNames = 24

type searchView struct {
	base
	Words string
	// Within is the chat searched. It has no ID in a search across chats.
	Within domain.Chat

	Names     []domain.Chat
	MoreNames bool
	Hits      []hit
	// Match is nil if no messages were searched.
	Match   *query.Match
	unread  *domain.UnreadFiles
	Verdict verdict
	Pages   pages
	// IsIndexing and Problem say why messages could not be searched.
	IsIndexing bool
	Problem    error
}

// hit is a message that was found.
type hit struct {
	domain.Message
	Link string
	// Holds describes an attachment or the like, and Found is the passage of the text or, with IsMachineMade, of the transcript.
	Holds, Found  []piece
	IsMachineMade bool
}

func (s *screens) showSearch(b base) (err error) {
	r := b.r
	view := searchView{base: b, Words: strings.TrimSpace(r.FormValue("q"))}
	if id := r.FormValue("in"); id != "" {
		if view.Within, err = s.chatOf(r, id); err != nil {
			return err
		}
	}
	if view.Words == "" || b.Period.Problem != nil {
		return r.Render(local.Chats, view, parts, searchPage, ticks.Template)
	}
	walk := b.newWalk()
	search := query.Search{
		Selection:  query.Selection{Chat: string(view.Within.ID), Query: view.Words, Period: b.Period.Typed},
		InChats:    view.Within.ID == "" && walk.Key == 0,
		InMessages: true,
	}
	var found query.Found
	var hits []query.Hit
	take := func(f query.Found) { found, hits = f, query.Take(walk, f.Hits) }
	if err = s.query.Find(stored(r), search, walk, take); err != nil {
		if domain.AsError(err).Code == domain.Internal {
			return err
		}
		view.IsIndexing, view.Problem = domain.HasCode(err, domain.Indexing), err
		search.InMessages = false // names need no index
		if err = s.query.Find(stored(r), search, walk, take); err != nil {
			return err
		}
	}
	view.fill(found, hits)
	view.Pages = b.pagesOf(walk)
	return r.Render(local.Chats, view, parts, searchPage, ticks.Template)
}

// chatOf takes only an ID, where the service would also take a name.
func (s *screens) chatOf(r *local.Request, id string) (domain.Chat, error) {
	if !domain.IsID(domain.ChatID(id)) {
		return domain.Chat{}, r.Refusal("This address names no chat. Choose one under Chats.")
	}
	return s.query.Chat(r.Context(), id)
}

func (v *searchView) fill(found query.Found, hits []query.Hit) {
	v.MoreNames = len(found.Chats) > maxNames
	for _, row := range found.Chats[:min(len(found.Chats), maxNames)] {
		v.Names = append(v.Names, row.Item)
	}
	if found.Match == nil {
		return
	}
	v.Match, v.unread = found.Match, found.Unread
	v.Verdict = v.verdictOn(*found.Coverage, v.Within)
	marker := newMarker(v.Words, found.Match.Corrections)
	for _, m := range hits {
		h := hit{Message: m.Message, Link: messageAddress(m.ChatID, m.ID)}
		h.Holds, _ = marker.excerpt(v.r.Words.Describe(m.Message))
		var isMarked bool
		h.Found, isMarked = marker.excerpt(plain(m.Text))
		if !isMarked && m.Transcript != "" {
			h.Found, _ = marker.excerpt(m.Transcript)
			h.IsMachineMade = true
		}
		v.Hits = append(v.Hits, h)
	}
}

// Remarks says where the hits are not simply those of the words as typed.
func (v searchView) Remarks() (all []string) {
	m := v.Match
	for _, c := range m.Corrections {
		all = append(all, v.r.T("No message has “%s”, so “%s” was looked for.", c.Typed, strings.Join(c.ReadAs, "”, “")))
	}
	if m.Some && len(v.Hits) > 0 {
		all = append(all, v.r.T("No message has all the words. These have some of them, the closest first."))
		if len(m.Absent) > 0 {
			all = append(all, v.r.T("None of them has: %s.", strings.Join(m.Absent, ", ")))
		}
		if m.HasMore {
			all = append(all, v.r.T("There are others, no closer than these."))
		}
	}
	if m.StoppedEarly {
		all = append(all, v.r.T("The search stopped before the oldest messages. It goes on with the next page."))
	}
	return all
}

// Unsearched says what of the attachments a search could not see, or is "".
func (v searchView) Unsearched() string {
	var notes []string
	switch unread := v.unread; {
	case unread == nil || unread.Count == 0:
	case unread.AtLeast:
		notes = append(notes, v.r.T("The search did not look inside %s or more attachments that have not been read or transcribed.", v.r.Words.Number(unread.Count)))
	default:
		notes = append(notes, v.r.Words.Count(unread.Count, "The search did not look inside 1 attachment that has not been read or transcribed.",
			"The search did not look inside %s attachments that have not been read or transcribed."))
	}
	if v.Match.SkippedNames {
		notes = append(notes, v.r.T("Words run together in the names of older files are found only with a period."))
	}
	return strings.Join(notes, " ")
}
