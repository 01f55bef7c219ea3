package importing

import (
	"slices"
	"strconv"
	"strings"

	"wamcp/cmd/wamcp/internal/web/local"
	"wamcp/dates"
	"wamcp/domain"
	"wamcp/domain/service/importer"
	"wamcp/domain/service/importer/source"
)

// nobody is the answer of an owner who wrote nothing in the chat.
const nobody = "nobody"

// answers are what the person has said of a file.
type answers struct {
	// Me is empty until it is answered, and if the answer is WroteNothing.
	Me           string
	WroteNothing bool
	DateOrder    source.DateOrder
	Zone         string
	// Into is empty for a chat of its own, which Name may name.
	Into domain.ChatID
	Name string
	// Senders maps a name in the file to whose it is.
	Senders map[string]string

	// doubts are the importer's earlier questions that still apply.
	doubts []importer.Question
}

// readAnswers reads the form of a file that stands as given. The form knows a writer by their place in the preview.
func readAnswers(r *local.Request, file state) (answers, error) {
	writers := file.Preview.Writers
	given := answers{
		WroteNothing: r.PostFormValue("me") == nobody || len(writers) == 0,
		DateOrder:    source.DateOrder(r.PostFormValue("order")),
		Zone:         strings.TrimSpace(r.PostFormValue("zone")),
		Senders:      map[string]string{},
	}
	if other := strings.TrimSpace(r.PostFormValue("other_zone")); other != "" {
		given.Zone = other
	}
	if !given.WroteNothing {
		me := r.PostFormValue("me")
		if me == "other" {
			me = r.PostFormValue("other_me")
		}
		n, err := strconv.Atoi(me)
		if err != nil || n < 0 || n >= len(writers) {
			return given, r.Refusal("Say which of these names is yours.")
		}
		given.Me = writers[n].Name
	}
	if given.DateOrder == "" && len(file.Preview.Datings) > 1 {
		return given, r.Refusal("Say when this chat took place.")
	}
	if r.PostFormValue("where") == "into" {
		if given.Into = domain.ChatID(r.PostFormValue("chat")); !domain.IsID(given.Into) {
			return given, r.Refusal("Choose the chat to add the file to.")
		}
	} else {
		given.Name = strings.TrimSpace(r.PostFormValue("name"))
	}
	// Whether a name was the other person's was asked of one chat, and is not asked of another.
	isStale := func(q importer.Question) bool { return q.Contact != "" && given.Into != file.Answers.Into }
	given.doubts = slices.DeleteFunc(slices.Clone(file.Doubts), isStale)
	for n, writer := range writers {
		who := strings.TrimSpace(r.PostFormValue("sender" + strconv.Itoa(n)))
		wasStale := slices.ContainsFunc(file.Doubts, func(q importer.Question) bool { return q.Sender == writer.Name && isStale(q) })
		if who != "" && !wasStale && (given.Into != "" || who == importer.Owner) {
			given.Senders[writer.Name] = who
		}
	}
	return given, nil
}

func (a answers) request(upload *importer.Upload) (request importer.Request, err error) {
	request = upload.Request()
	request.Me, request.Senders = a.Me, a.Senders
	request.Into, request.Name = string(a.Into), a.Name
	request.DateOrder = a.DateOrder
	if request.ZoneStated = a.Zone != ""; request.ZoneStated {
		request.Zone, err = dates.Zone(a.Zone)
	}
	return request, err
}
