package importing

import (
	"slices"
	"strings"

	"wamcp/cmd/wamcp/internal/web/local"
	"wamcp/cmd/wamcp/internal/web/local/chatpick"
	"wamcp/domain"
	"wamcp/domain/service/importer"
	"wamcp/domain/service/query"
	"wamcp/domain/text"
)

const (
	// maxChoices is how many writers are offered with an example. The others are in a list.
	maxChoices = 6
	// maxNamed is how many writers, those who wrote most, can be said to be a contact.
	maxNamed = 100
)

type zoneChoice struct {
	Name  string
	Label text.Message
}

var zoneChoices = []zoneChoice{
	{"America/Sao_Paulo", "Brasília time ## import"},
	{"America/Manaus", "Amazonas, Mato Grosso, Mato Grosso do Sul, Rondônia and Roraima ## import"},
	{"America/Rio_Branco", "Acre ## import"},
	{"America/Noronha", "Fernando de Noronha ## import"},
	{"Europe/Lisbon", "Portugal ## import"},
}

// questions is the form of a file that waits for answers.
type questions struct {
	Writers []writer
	Chats   query.Offer
	Zones   []zoneChoice
	// OtherZone is the answer, if it is none of Zones.
	OtherZone string
}

// writer is a sender with what the form says of them. N is their place in the preview.
type writer struct {
	importer.Writer
	N     int
	IsMe  bool
	Who   string
	Doubt *importer.Question
}

func (s *screens) questions(r *local.Request, file state) (q questions, err error) {
	q.Zones = zoneChoices
	if !slices.ContainsFunc(zoneChoices, func(z zoneChoice) bool { return z.Name == file.Answers.Zone }) {
		q.OtherZone = file.Answers.Zone
	}
	for n, each := range file.Preview.Writers {
		w := writer{Writer: each, N: n, IsMe: each.Name == file.Answers.Me, Who: file.Answers.Senders[each.Name]}
		if i := slices.IndexFunc(file.Doubts, func(q importer.Question) bool { return q.Sender == each.Name }); i >= 0 {
			w.Doubt = &file.Doubts[i]
		}
		q.Writers = append(q.Writers, w)
	}
	q.Chats, err = chatpick.Load(r, s.chats, string(file.Answers.Into))
	if domain.HasCode(err, domain.NotFound) { // the chat was removed meanwhile
		q.Chats, err = chatpick.Load(r, s.chats, "")
	}
	return q, err
}

// Most are the writers who are offered with an example, and Rest the others, by name.
func (q questions) Most() []writer { return q.Writers[:min(len(q.Writers), maxChoices)] }

func (q questions) Rest() []writer {
	rest := slices.Values(q.Writers[len(q.Most()):])
	return slices.SortedFunc(rest, func(a, b writer) int { return strings.Compare(text.Fold(a.Name), text.Fold(b.Name)) })
}

func (q questions) IsMeAmongRest() bool {
	return slices.IndexFunc(q.Writers, func(w writer) bool { return w.IsMe }) >= maxChoices
}

func (q questions) Named() []writer { return q.Writers[:min(len(q.Writers), maxNamed)] }
