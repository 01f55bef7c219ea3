package exporting

import (
	"cmp"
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

func (s screens) readPeriod(r *local.Request) reading {
	read := reading{Text: strings.TrimSpace(r.FormValue("period"))}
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
	return r.RenderPart("reading", s.readPeriod(r), exportParts)
}

// showForm shows the form above the newest exports. Its query may fill in the chat, the period and the format.
func (s screens) showForm(r *local.Request) (err error) {
	view := struct {
		Chats    query.Offer
		Reading  reading
		Examples []text.Message
		Formats  []formatChoice
		Format   exports.Format
		List     list
	}{Reading: s.readPeriod(r), Examples: periodExamples, Formats: formatChoices(r), Format: cmp.Or(exports.Format(r.FormValue("format")), exports.PDF)}
	if view.List, err = s.list(r); err != nil {
		return err
	}
	if view.Chats, err = chatpick.Load(r, s.chats, r.FormValue("chat")); err != nil {
		return err
	}
	return r.Render(local.Exports, view, formPage, listPage, exportParts, chatpick.Template)
}

func (s screens) start(r *local.Request) (local.Done, error) {
	chat := r.PostFormValue("chat")
	if !domain.IsID(domain.ChatID(chat)) {
		return local.Done{}, r.Refusal("Choose the chat to export.")
	}
	id, wasRunning, err := s.exports.StartOnce(r.Context(), exports.OneChat(chat), exports.Request{
		PeriodText:   strings.TrimSpace(r.PostFormValue("period")),
		Format:       cmp.Or(exports.Format(r.PostFormValue("format")), exports.PDF),
		Backfill:     true,
		IncludeMedia: new(r.PostForm.Has("media")),
		Transcribe:   r.PostForm.Has("transcribe"),
	})
	done := local.Done{Next: jobScreen(id)}
	if wasRunning {
		done.Says = r.T("This export was already being made, so no second one was started.")
	}
	return done, err
}
