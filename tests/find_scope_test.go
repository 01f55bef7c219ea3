package tests

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"wamcp/domain/whatsapp/sandbox"
)

// searched is the part of a search's result that says what it could not see, and who has no hit.
type searched struct {
	Unread   *int     `json:"unread_attachments"`
	AtLeast  bool     `json:"unread_attachments_at_least"`
	Chats    []absent `json:"chats"`
	OnlyMine []absent `json:"only_my_hits"`
	Contacts []absent `json:"contacts"`
	Skipped  []struct {
		Code       string   `json:"code"`
		Count      int      `json:"count"`
		MessageIDs []string `json:"message_ids"`
	} `json:"skipped"`
}

type absent struct {
	Name   string `json:"name"`
	Unread int    `json:"unread_attachments"`
}

func namesOfAbsent(all []absent) string {
	var names []string
	for _, a := range all {
		names = append(names, a.Name+strings.Repeat("+file", a.Unread))
	}
	slices.Sort(names)
	return strings.Join(names, ", ")
}

func textsOf(messages []message) string {
	var texts []string
	for _, m := range messages {
		texts = append(texts, m.Text)
	}
	return strings.Join(texts, " | ")
}

// The clients of an invented accountant. Roberto has two numbers.
const (
	bakery, garage, florist, dentist, grocer = "5511900200001", "5511900200002", "5511900200003", "5511900200004", "5511900200005"
	roberto, robertoAtWork                   = "5511900200006", "5511900200007"
	partners                                 = "120363000000000777@g.us"
)

// accountant links an account with no OCR and no speech engine.
func accountant(t *testing.T) (*world, *client) {
	var lines []sandbox.Line
	for number, name := range map[string]string{
		bakery: "Padaria", garage: "Oficina", florist: "Floricultura", dentist: "Dentista", grocer: "Mercado",
		roberto: "Roberto Almeida", robertoAtWork: "Roberto Almeida",
	} {
		lines = append(lines, sandbox.Line{Contact: &sandbox.Contact{Phone: number, Name: name}})
	}
	lines = append(lines, sandbox.Line{Group: &sandbox.Group{ID: partners, Name: "Sócios", Members: []string{bakery, garage, roberto}}})
	text := func(name, content string) *sandbox.Media { return new(documentFile(name, "text/plain", content)) }
	start := time.Now().Add(-48 * time.Hour)
	for i, m := range []sandbox.Message{
		{Chat: grocer, Text: "segue o extrato antigo", Time: start.AddDate(0, -3, 0)},
		{Chat: bakery, Text: "segue o extrato"},
		{Chat: garage, Media: text("doc1.txt", "Extrato da conta corrente")},
		{Chat: florist, FromMe: true, Text: "pode mandar o extrato?"},
		{Chat: dentist, Media: &sandbox.Media{Kind: sandbox.Image, Data: []byte("a photo")}},
		{Chat: roberto, Text: "guia um"},
		{Chat: robertoAtWork, Text: "guia dois"},
		{Chat: partners, Sender: roberto, Text: "guia três e o extrato"},
		{Chat: partners, Sender: garage, Text: "guia quatro"},
		{Chat: partners, Sender: garage, Media: text("doc2.txt", "Ata da reunião")},
	} {
		if m.Time.IsZero() {
			m.Time = start.Add(time.Duration(i) * time.Minute)
		}
		lines = append(lines, sandbox.Line{Message: m})
	}
	w := newWorld(t, sandbox.Options{AllHistory: true}, lines...)
	w.withoutPrograms()
	c := w.link()
	w.eventually("the group", func() bool { return len(c.try("get_chat_info", `{"selector": "Sócios"}`).Participants) == 4 })
	return w, c
}

func TestFindNarrowsBySendersAndKind(t *testing.T) {
	w, c := accountant(t)
	for fields, want := range map[string]string{
		`"query": "guia", "senders": ["+` + robertoAtWork + `", "Oficina"]`:                     "guia quatro | guia dois",
		`"query": "guia", "senders": "` + roberto + `", "order": "oldest"`:                      "guia um | guia três e o extrato",
		`"query": "guia", "senders": ["Roberto Almeida"], "order": "oldest"`:                    "guia um | guia dois | guia três e o extrato",
		`"query": "guia", "kind": "direct"`:                                                     "guia dois | guia um",
		`"query": "guia", "kind": "group"`:                                                      "guia quatro | guia três e o extrato",
		`"query": "guia", "kind": "channel"`:                                                    "",
		`"period": "últimos 7 dias", "kind": "direct", "types": ["text"], "senders": "Padaria"`: "segue o extrato",
		`"period": "últimos 7 dias", "kind": "group", "order": "oldest"`:                        "guia três e o extrato | guia quatro | ",
		`"period": "últimos 7 dias", "kind": "direct"`:                                          "guia dois | guia um |  | pode mandar o extrato? |  | segue o extrato",
	} {
		w.equal(fields, textsOf(c.readAll("find", `{`+fields+`, "limit": 2, "cursor": %s}`)), want)
	}
	c.refuses("not_found", "find", `{"query": "guia", "senders": ["Oficina", "Ninguém"]}`)
	c.refuses("invalid_request", "find", `{"query": "guia", "selector": "Sócios", "kind": "direct"}`)
}

func TestWhoHasNotSentAStatement(t *testing.T) {
	w, c := accountant(t)
	const question = `{"query": "extrato", "period": "últimos 7 dias", "without": true`
	found := as[searched](w, c.call("find", question+`, "kind": "direct"}`).raw)
	w.equal("with no hit", namesOfAbsent(found.Chats), "Dentista+file, Mercado, Oficina+file, Roberto Almeida, Roberto Almeida")
	w.equal("only asked", namesOfAbsent(found.OnlyMine), "Floricultura")

	var paged []absent
	for cursor, first := "", true; first || cursor != ""; first = false {
		page := c.call("find", question+`, "read_attachments": true, "limit": 2, "cursor": %s}`, cursor)
		paged, cursor = append(paged, as[searched](w, page.raw).Chats...), page.NextCursor
		w.equal("coverage", page.Coverage.verdict(), "partial not_backfilled")
	}
	w.equal("once the files are read", namesOfAbsent(paged), "Dentista+file, Mercado, Roberto Almeida, Roberto Almeida")

	w.equal("in a group", namesOfAbsent(as[searched](w, c.call("find", question+`, "selector": "Sócios"}`).raw).Contacts), "Oficina, Padaria")
	w.equal("of some people", namesOfAbsent(as[searched](w, c.call("find", question+`, "senders": ["Padaria", "Mercado", %s]}`, roberto).raw).Chats), "Mercado")
	notAsked := as[searched](w, c.call("find", question+`, "sender": "me", "kind": "direct"}`).raw)
	w.equal("whom the owner has not asked", len(notAsked.Chats), 6)
	c.refuses("invalid_request", "find", question+`, "scope": "contacts"}`)

	w.deliver(sandbox.Message{Chat: grocer, Text: "passo o contato"})
	w.deliver(sandbox.Message{Chat: grocer, FromMe: true, Media: &sandbox.Media{Kind: sandbox.Image, Data: []byte("an invoice")}})
	c.settle()
	nobody := c.call("find", `{"query": "contrato", "without": true, "selector": "Mercado"}`)
	w.equal("with a similar word, and the owner's unread file", namesOfAbsent(as[searched](w, nobody.raw).Chats), "Mercado")
	w.contains("its hint", nobody.Hint, "spelling")

	w.run("config", "set", "read_allow", "Sócios")
	found = as[searched](w, c.call("find", question+`, "senders": ["Padaria"]}`).raw)
	w.equal("a sender whose own chat is hidden", namesOfAbsent(found.Chats)+"|"+namesOfAbsent(found.Contacts), "|Padaria")

	w.run("config", "set", "read_allow", "Mercado,Padaria")
	found = as[searched](w, c.call("find", question+`}`).raw)
	w.equal("under read_allow", fmt.Sprint(namesOfAbsent(found.Chats), len(found.OnlyMine), *found.Unread), "Mercado0 1")
}

func TestASearchSaysWhichFilesItCouldNotSee(t *testing.T) {
	w, c := accountant(t)
	unread := func(r result) int { return *as[searched](w, r.raw).Unread }
	ofHistory := w.downloads()
	before := c.call("find", `{"query": "corrente"}`)
	w.equal("hits and unread files", fmt.Sprint(len(before.Messages), unread(before)), "0 3")
	w.contains("hint", before.Hint, "read_attachments")
	for fields, want := range map[string]int{`"kind": "group"`: 1, `"types": ["image", "text"]`: 1, `"types": ["text"]`: 0, `"sender": "Oficina"`: 2, `"period": "há 3 meses"`: 0} {
		w.equal(fields, unread(c.call("find", `{"query": "corrente", `+fields+`}`)), want)
	}
	w.equal("in one chat", unread(c.call("get_messages", `{"query": "corrente", "selector": "Oficina"}`)), 1)
	w.equal("downloads so far", w.downloads()-ofHistory, 0)

	after := c.call("find", `{"query": "corrente", "kind": "direct", "read_attachments": true}`)
	w.equal("hits and unread files", fmt.Sprint(len(after.Messages), unread(after)), "1 1")
	w.equal("downloads, with no OCR for the photo", w.downloads()-ofHistory, 1)
	skipped := as[searched](w, after.raw).Skipped
	w.equal("skipped", fmt.Sprint(len(skipped), skipped[0].Code, skipped[0].Count), "1processor_unavailable1")
	w.contains("hint", after.Hint, "could not be read")
}

func TestUnreadFilesAreCountedUpToABound(t *testing.T) {
	lines := []sandbox.Line{{Contact: &sandbox.Contact{Phone: bakery, Name: "Padaria"}}}
	for n := range 501 {
		photo := &sandbox.Media{Kind: sandbox.Image, Data: fmt.Append(nil, n)}
		lines = append(lines, sandbox.Line{Message: sandbox.Message{Chat: bakery, Media: photo, Time: time.Now().Add(time.Duration(n-600) * time.Minute)}})
	}
	w := newWorld(t, sandbox.Options{AllHistory: true}, lines...)
	found := w.link().call("find", `{"query": "comprovante"}`)
	counted := as[searched](w, found.raw)
	w.equal("unread", fmt.Sprint(*counted.Unread, counted.AtLeast), "500 true")
	w.contains("hint", found.Hint, "too many files")
}
