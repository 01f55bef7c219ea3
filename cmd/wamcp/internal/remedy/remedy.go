// Package remedy words the next steps that errors and results suggest, as each front end needs them.
// The layers below name no tool, command or flag.
package remedy

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"wamcp/domain"
)

// wording is a remedy's sentence, as a format for its arguments. "`wamcp …`" becomes the user's own command.
type wording struct {
	kind domain.RemedyKind
	text string
	// atTerminal replaces text for a command's user, where it differs.
	atTerminal string
}

var wordings = slices.Concat(general, ofActions, ofConnection, ofImports, ofWaiting, ofNews, ofBackfill)

// Voice is a front end.
type Voice struct {
	// Command is how this user runs wamcp on this profile.
	Command string
	// Terminal is set for a command's output, as opposed to a tool's.
	Terminal bool
	// Page is set for the local page, whose reader has no terminal.
	Page bool
	// Language is that of the person who reads. It is empty for a program or a model, which get English.
	Language domain.Language
}

// Translate puts what a service has said or stored in English, such as an error or a note, in the reader's language.
func (v Voice) Translate(english string) string { return english }

// Say returns the hint and the remedies of some advice, as sentences.
func (v Voice) Say(advice domain.Advice) string {
	sentences := []string{v.Name(advice.Hint)}
	for _, remedy := range advice.Remedies {
		sentences = append(sentences, v.word(remedy))
	}
	return strings.TrimSpace(strings.Join(sentences, " "))
}

// Name starts each "`wamcp …`" in a sentence of our own with the user's command. Never give it text from a chat.
func (v Voice) Name(sentence string) string {
	start := "`" + cmp.Or(v.Command, "wamcp") + " "
	return strings.NewReplacer(start, start, "`wamcp ", start).Replace(sentence)
}

// word says nothing of a kind that a later release stored.
func (v Voice) word(remedy domain.Remedy) string {
	i := slices.IndexFunc(wordings, func(w wording) bool { return w.kind == remedy.Kind })
	if i < 0 {
		return ""
	}
	format := wordings[i].text
	if v.Terminal {
		format = cmp.Or(wordings[i].atTerminal, format)
	}
	args := make([]any, len(remedy.Args))
	for i, arg := range remedy.Args {
		args[i] = arg
	}
	// The command goes in before the arguments, which may be other people's text.
	v.Command = strings.ReplaceAll(v.Command, "%", "%%")
	return fmt.Sprintf(v.Name(format), args...)
}

// Error describes err with its remedies worded. It leaves err as it is.
func (v Voice) Error(err error) *domain.Error {
	worded := *domain.AsError(err)
	worded.Advice = domain.Advice{Hint: v.Say(worded.Advice)}
	return &worded
}

// Result words all the advice in a result, at any depth, before it is encoded. It changes what value points to.
func (v Voice) Result(value any) any {
	if value == nil {
		return nil
	}
	copied := reflect.New(reflect.TypeOf(value)).Elem()
	copied.Set(reflect.ValueOf(value))
	v.walk(copied)
	return copied.Interface()
}

func (v Voice) walk(value reflect.Value) {
	switch value.Kind() {
	case reflect.Struct:
		if value.Type() == reflect.TypeFor[domain.Advice]() {
			value.Set(reflect.ValueOf(domain.Advice{Hint: v.Say(value.Interface().(domain.Advice))}))
			return
		}
		for i := range value.NumField() {
			// The fields of an embedded struct are encoded even if its type is private.
			if field := value.Field(i); field.CanSet() || value.Type().Field(i).Anonymous {
				v.walk(field)
			}
		}
	case reflect.Pointer:
		if value.Type() == reflect.TypeFor[*domain.Error]() && !value.IsNil() {
			value.Set(reflect.ValueOf(v.Error(value.Interface().(error)))) // an error may be shared
			return
		}
		v.walk(value.Elem())
	case reflect.Interface:
		if !value.IsNil() {
			value.Set(reflect.ValueOf(v.Result(value.Interface())))
		}
	case reflect.Slice:
		if value.Type().Elem().Kind() == reflect.Uint8 {
			return
		}
		for i := range value.Len() {
			v.walk(value.Index(i))
		}
	}
}
