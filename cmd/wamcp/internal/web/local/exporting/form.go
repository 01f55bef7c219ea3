package exporting

import (
	"slices"
	"strings"

	"wamcp/cmd/wamcp/internal/web/local"
	"wamcp/cmd/wamcp/internal/web/local/chatpick"
	"wamcp/domain"
	"wamcp/domain/service/query"
	"wamcp/domain/text"
	"wamcp/exports"
)

// formatWords are the formats in plain words, in the order in which they are offered.
var formatWords = []struct {
	format     exports.Format
	label, use text.Message
}{
	{exports.PDF, "PDF ## export format", "To read, print or hand to somebody."},
	{"html", "Web page ## export format", "Opens in the browser, and plays audio and video."},
	{"csv", "Spreadsheet ## export format", "One message a row, for Excel and the like."},
	{"txt", "Text ## export format", "Plain text, as the phone exports it."},
	{exports.JSON, "Data (JSON) ## export format", "The exact record, for other programs."},
	{exports.Files, "Only the files ## export format", "Photos and documents, in a folder for each chat."},
}

var periodExamples = []text.Message{
	"last week ## a period to type", "last month ## a period to type", "last 90 days ## a period to type", "March to June ## a period to type",
}

type formatChoice struct {
	exports.FormatInfo
	Label, Use string
}

// formatChoices has every format. One with no words of its own comes last, under its title.
func formatChoices(r *local.Request) (choices []formatChoice) {
	rest := slices.Clone(exports.Formats)
	for _, words := range formatWords {
		i := slices.IndexFunc(rest, func(info exports.FormatInfo) bool { return info.Name == words.format })
		choices = append(choices, formatChoice{rest[i], r.T(words.label), r.T(words.use)})
		rest = slices.Delete(rest, i, i+1)
	}
	for _, info := range rest {
		choices = append(choices, formatChoice{FormatInfo: info, Label: info.Title})
	}
	return choices
}

// reading is how the words of a period were understood, or why they were not.
type reading struct {
	Text   string
	Period domain.Period
	// Problem leaves out the long advice, which would jump about while the person types. Sending the form gives it.
	Problem string
}

func (s screens) readPeriod(r *local.Request, words string) reading {
	read := reading{Text: strings.TrimSpace(words)}
	rules, err := s.policies.For(r.Context())
	if err == nil {
		read.Period, err = rules.Period(read.Text, r.Now)
	}
	if err != nil {
		read.Problem = r.Voice.Error(err).Message
	}
	return read
}

func (s screens) showPeriod(r *local.Request) error {
	return r.RenderPart("reading", s.readPeriod(r, r.FormValue("period")), exportParts)
}

// showDossier names the chats whose IDs are in "chats".
func (s screens) showDossier(r *local.Request) error {
	var chats []domain.Chat
	for id := range strings.FieldsSeq(r.FormValue("chats")) {
		chat, err := s.chats.Chat(r.Context(), id)
		if err != nil {
			return err
		}
		chats = append(chats, chat)
	}
	return r.RenderPart("dossier", chats, formFolds, chatpick.Template)
}

// stamping is the form's choice of a timestamp. It keeps itself current until an authority is set up.
type stamping struct{ CanStamp, IsChosen bool }

func (s screens) stamping(r *local.Request, isChosen bool) (stamping, error) {
	rules, err := s.policies.For(r.Context())
	return stamping{rules.TimestampURL != "", isChosen}, err
}

func (s screens) showStamping(r *local.Request) error {
	view, err := s.stamping(r, false)
	if err != nil {
		return err
	}
	return r.RenderPart("stamping", view, formFolds)
}

type formView struct {
	Filled      filled
	Chats       query.Offer
	Reading     reading
	Stamping    stamping
	Examples    []text.Message
	Formats     []formatChoice
	FileTypes   []option[domain.MessageType]
	HiddenKinds []option[domain.RedactionKind]
	List        list
}

// showForm shows the form above the newest exports.
func (s screens) showForm(r *local.Request) (err error) {
	view := formView{Examples: periodExamples, Formats: formatChoices(r), FileTypes: fileTypes, HiddenKinds: hiddenKinds}
	if view.Filled, err = s.fill(r); err != nil {
		return err
	}
	view.Reading = s.readPeriod(r, view.Filled.PeriodText)
	if view.Stamping, err = s.stamping(r, view.Filled.Timestamp); err != nil {
		return err
	}
	if view.List, err = s.list(r); err != nil {
		return err
	}
	if view.Chats, err = chatpick.Load(r, s.chats, string(view.Filled.Chat)); err != nil {
		return err
	}
	return r.Render(local.Exports, view, formPage, formFolds, listPage, exportParts, chatpick.Template)
}

func (s screens) start(r *local.Request) (local.Done, error) {
	c, err := readChoices(r)
	if err != nil {
		return local.Done{}, err
	}
	if r.PostForm.Has("sign") {
		return s.startSigned(r, c)
	}
	id, wasRunning, err := s.exports.StartOnce(r.Context(), c.selectors, c.request)
	done := local.Done{Next: jobScreen(id)}
	if wasRunning {
		done.Says = r.T("This export was already being made, so no second one was started.")
	}
	return done, err
}
