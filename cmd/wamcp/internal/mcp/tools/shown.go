package tools

import (
	"reflect"

	"wamcp/actions"
	"wamcp/domain"
	"wamcp/domain/service/query"
	"wamcp/domain/store/shown"
	"wamcp/exports"
	"wamcp/media"
)

// contentOf finds the chats whose content a result holds, once it has been cut to fit. It goes by reflection, so
// that no tool can forget to say: a message's ID anywhere counts as that message, unless [contentFinder.addKnown] knows better.
func contentOf(result any) shown.Content {
	var finder contentFinder
	_, finder.isOneAction = result.(actions.Action)
	finder.walk(reflect.ValueOf(result))
	return finder.Content
}

type contentFinder struct {
	shown.Content
	// isOneAction is set if the result is an action that the call prepared or named, and not a list.
	isOneAction bool
}

func (f *contentFinder) walk(v reflect.Value) {
	switch v.Kind() {
	case reflect.String:
		if v.Type() == reflect.TypeFor[domain.MessageID]() && v.String() != "" {
			f.Messages = append(f.Messages, domain.MessageID(v.String()))
		}
	case reflect.Pointer, reflect.Interface:
		f.walk(v.Elem())
	case reflect.Slice, reflect.Array, reflect.Map:
		if v.Type() == reflect.TypeFor[[]byte]() {
			return
		}
		for _, item := range v.Seq2() {
			f.walk(item)
		}
	case reflect.Struct:
		if v.CanInterface() && f.addKnown(v.Interface()) {
			return
		}
		for i := range v.NumField() {
			if field := v.Type().Field(i); field.IsExported() || field.Anonymous {
				f.walk(v.Field(i))
			}
		}
	}
}

// addKnown reports whether it has added all the content of a value.
func (f *contentFinder) addKnown(value any) (done bool) {
	switch v := value.(type) {
	case actions.Action:
		v.AddPreviewTo(&f.Content, f.isOneAction)
		return true
	case domain.Message:
		// What it quotes is in its own chat, or came with it to that chat.
		f.Messages = append(f.Messages, v.ID)
		return true
	case domain.MessagePreview:
		return v.Text == "" && v.Transcript == ""
	case exports.LinkedReport:
		if v.LinkedResult != nil && v.NamesAreContent() {
			f.Chats = append(f.Chats, v.ChatsHeld...)
		}
	case verdict:
		f.Chats = append(f.Chats, v.shows...)
	case media.Result:
		return v.Text == "" && len(v.ScannedPages) == 0
	case query.ChatDetails:
		// People write there what they would in a message, such as a Pix key or an entry code.
		if v.Description != "" {
			f.Chats = append(f.Chats, v.Chat.ID)
		}
	}
	return false
}
