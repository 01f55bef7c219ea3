package menu

import (
	"context"
	"slices"
	"strings"
	"unicode"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"wamcp/domain"
	"wamcp/domain/text"
)

const (
	mostRows = 12
	// frameRows are those around the options: title, typed text, count, keys, and one to spare.
	frameRows = 5
)

// save is the first line of an unfiltered list of ticks. Enter on any other line only ticks it,
// so that typing a name and Enter cannot save a list that lacks it.
var save = Option{}

// list is the state of one question.
type list struct {
	language domain.Language
	title    string
	options  []Option
	folded   []string
	// many lets options be ticked, and free takes the typed text itself for the answer.
	many, free bool
	none       string

	typed         string
	shown         []Option
	cursor        int
	ticked        []string
	width, height int
	done          bool
	ending        error
}

func (l *list) t(message text.Message, args ...any) string {
	return text.T(l.language, message, args...)
}

func (l *list) Init() tea.Cmd { return nil }

// narrow shows the options that hold every typed word, taking a number's punctuation for spaces.
func (l *list) narrow(typed string) {
	l.typed, l.shown, l.cursor = typed, nil, 0
	words := strings.FieldsFunc(text.Fold(typed), func(r rune) bool { return strings.ContainsRune(" ()-", r) })
	if l.many && typed == "" {
		l.shown = []Option{save}
	}
	for i, option := range l.options {
		if !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(l.folded[i], word) }) {
			l.shown = append(l.shown, option)
		}
	}
}

func (l *list) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	if l.done {
		return l, nil
	}
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		if msg.Width > 0 {
			l.width, l.height = msg.Width, msg.Height
		}
	case tea.PasteMsg:
		l.narrow(l.typed + strings.Join(strings.FieldsFunc(msg.Content, unicode.IsControl), " "))
	case tea.KeyPressMsg:
		if l.press(msg); l.done {
			return l, tea.Quit
		}
	}
	return l, nil
}

func (l *list) press(key tea.KeyPressMsg) {
	move := func(by int) { l.cursor = max(0, min(l.cursor+by, len(l.shown)-1)) }
	switch key.String() {
	case "ctrl+c":
		l.done, l.ending = true, context.Canceled
	case "esc":
		if l.typed == "" {
			l.done, l.ending = true, ErrBack
		}
		l.narrow("")
	case "enter", "ctrl+j":
		l.enter()
	case "up":
		move(-1)
	case "down":
		move(1)
	case "pgup":
		move(-l.rows())
	case "pgdown":
		move(l.rows())
	case "home":
		l.cursor = 0
	case "backspace", "ctrl+h":
		letters := []rune(l.typed)
		l.narrow(string(letters[:max(0, len(letters)-1)]))
	default:
		if key.Text != "" {
			l.narrow(l.typed + key.Text)
		}
	}
}

func (l *list) enter() {
	switch {
	case len(l.shown) == 0:
		l.done = l.free && l.typed != ""
	case !l.many || l.shown[l.cursor] == save:
		l.done = true
	default:
		value := l.shown[l.cursor].Value
		if i := slices.Index(l.ticked, value); i >= 0 {
			l.ticked = slices.Delete(l.ticked, i, i+1)
		} else {
			l.ticked = append(l.ticked, value)
		}
		if l.typed != "" {
			l.narrow("")
		}
	}
	if l.done {
		l.ending = nil
	}
}

func (l *list) rows() int { return max(1, min(mostRows, l.height-frameRows)) }

func (l *list) View() tea.View {
	if l.done {
		return tea.NewView("")
	}
	lines := []string{ansi.Style{}.Bold().Styled(l.title), "> " + l.typed}
	first := max(0, min(l.cursor-l.rows()/2, len(l.shown)-l.rows()))
	for i := first; i < min(first+l.rows(), len(l.shown)); i++ {
		label := l.label(l.shown[i])
		if i == l.cursor {
			lines = append(lines, ansi.Style{}.Reverse(true).Styled("» "+label))
		} else {
			lines = append(lines, "  "+label)
		}
	}
	if hidden := len(l.shown) - l.rows(); hidden > 0 {
		lines = append(lines, "  "+l.t("and %d more ## of a list", hidden))
	} else if len(l.shown) == 0 && !l.free {
		lines = append(lines, "  "+l.t("Nothing matches."))
	}
	lines = append(lines, ansi.Style{}.Faint().Styled(l.t(l.keys())))
	for i, line := range lines {
		lines[i] = ansi.Truncate(line, l.width, "…")
	}
	return tea.NewView(strings.Join(lines, "\n"))
}

func (l *list) label(option Option) string {
	switch {
	case !l.many:
		return option.Label
	case option != save && slices.Contains(l.ticked, option.Value):
		return "[x] " + option.Label
	case option != save:
		return "[ ] " + option.Label
	case len(l.ticked) == 0:
		return l.t("Save with none ticked: %s", l.none)
	}
	var names []string
	for _, option := range l.options {
		if slices.Contains(l.ticked, option.Value) {
			names = append(names, option.Label)
		}
	}
	return l.t("Save %d: %s", len(names), strings.Join(names, ", "))
}

func (l *list) keys() text.Message {
	switch {
	case l.free:
		return "Enter accepts · Esc goes back"
	case l.many:
		return "Type to filter · ↑↓ move · Enter ticks, or saves · Esc leaves it as it was"
	}
	return "Type to filter · ↑↓ move · Enter chooses · Esc goes back"
}
