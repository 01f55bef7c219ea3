// Package chatpick is the field of a form in which the owner finds one chat by its name or number.
//
// A screen shows it with {{template "chatpick" FIELD}}, and gets the chat's ID as "chat". Without script, the search is sent by
// a GET form of the screen's own, with the id "chatpick-search".
package chatpick

import (
	_ "embed"
	"slices"
	"strings"
	"time"

	"wamcp/cmd/wamcp/internal/web/local"
	"wamcp/cmd/wamcp/internal/web/page"
	"wamcp/domain"
	"wamcp/domain/names"
	"wamcp/domain/store/archive"
)

var (
	// Template defines "chatpick".
	//go:embed chatpick.html
	Template page.Template
	//go:embed chatpick.css
	style string
	//go:embed chatpick.js
	script string
)

// How many chats are offered before a search, and after one.
const (
	maxRecent = 4
	maxFound  = 12
)

// Field is what the template shows.
type Field struct {
	Query   string
	Choices []Choice
	// HasMore is set if the search found more than Choices, and HasNone if it found nothing.
	HasMore, HasNone bool
}

// Choice is a chat on offer. Last, the time of its last message, tells apart groups of one name.
type Choice struct {
	domain.Chat
	Last     time.Time
	IsChosen bool
}

// Mount adds the route that answers a search as it is typed.
func Mount(site *local.Site, gate archive.Gate) {
	site.Style(style)
	site.Script(script)
	site.Show("chatpick", func(r *local.Request) error {
		field, err := Load(r, gate, r.FormValue("chat"))
		if err != nil {
			return err
		}
		return r.RenderPart("chatpick-choices", field, Template)
	})
}

// Load offers the chats that the request's "q" finds, or the latest. The chosen one, if there is one, is always among them.
func Load(r *local.Request, gate archive.Gate, chosen string) (Field, error) {
	field := Field{Query: strings.TrimSpace(r.FormValue("q"))}
	err := gate.Read(r.Context(), func(reader *archive.Reader) error {
		if field.Query != "" || chosen == "" {
			field.find(reader)
		}
		if chosen == "" {
			return nil
		}
		chat, err := reader.Chat(chosen)
		if err != nil {
			return err
		}
		if field.indexOf(chat.ID) < 0 {
			field.Choices = slices.Insert(field.Choices, 0, Choice{Chat: chat})
		}
		field.Choices[field.indexOf(chat.ID)].IsChosen = true
		return nil
	})
	return field, err
}

func (f *Field) find(reader *archive.Reader) {
	limit := maxRecent
	if f.Query != "" {
		limit = maxFound + 1
	}
	for _, listed := range reader.Chats(archive.ChatFilter{View: archive.Recent, Query: f.Query, Limit: limit}) {
		choice := Choice{Chat: listed.Item.Chat}
		if last := listed.Item.LastMessage; last != nil {
			choice.Last = last.Time
		}
		f.Choices = append(f.Choices, choice)
	}
	if f.Query != "" && len(f.Choices) < limit { // chats with no message yet, and names that are nearly right
		for _, listed := range reader.FindChats(f.Query, names.Doubtful, archive.Position{}) {
			if len(f.Choices) < limit && f.indexOf(listed.Item.ID) < 0 {
				f.Choices = append(f.Choices, Choice{Chat: listed.Item})
			}
		}
	}
	f.HasNone = len(f.Choices) == 0
	f.HasMore = len(f.Choices) > maxFound
	f.Choices = f.Choices[:min(len(f.Choices), maxFound)]
}

func (f *Field) indexOf(id domain.ChatID) int {
	return slices.IndexFunc(f.Choices, func(c Choice) bool { return c.ID == id })
}
