package remedy

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"wamcp/domain"
	"wamcp/media/extract"
)

var anyVerb = regexp.MustCompile(`%[sq]`)

// adviceOf suggests a wording's remedy, with as many arguments as it takes.
func adviceOf(w wording) (advice domain.Advice) {
	count := max(len(anyVerb.FindAllString(w.forModel, -1)), len(anyVerb.FindAllString(string(w.atTerminal), -1)))
	advice.Suggest(w.kind, slices.Repeat([]string{"x"}, count)...)
	return advice
}

func TestEachReaderIsToldOnlyOfWhatTheyHave(t *testing.T) {
	tool := regexp.MustCompile(`whatsapp_[a-z]|%!`)
	toolOrCommand := regexp.MustCompile("whatsapp_[a-z]|%!|`|--[a-z]|terminal")
	for _, w := range wordings {
		advice := adviceOf(w)
		if said := (Voice{}).Say(advice); said == "" || strings.Contains(said, "%!") {
			t.Errorf("%s, to the assistant: %q", w.kind, said)
		}
		for _, lang := range []domain.Language{domain.English, domain.Portuguese} {
			if said := (Voice{Terminal: true, Language: lang}).Say(advice); tool.MatchString(said) {
				t.Errorf("%s, at a terminal: %q", w.kind, said)
			}
			if said := (Voice{Page: true, Language: lang}).Say(advice); toolOrCommand.MatchString(said) {
				t.Errorf("%s, on the page: %q", w.kind, said)
			}
		}
	}
}

func TestTheAssistantIsToldOfThePageBeforeTheCommand(t *testing.T) {
	for _, kind := range []domain.RemedyKind{
		domain.Unlinked.Remedy(), domain.LoggedOut.Remedy(), extract.SetUpSpeech, domain.WidenList, domain.AllowSending, domain.RunDoctor,
	} {
		w := wordings[slices.IndexFunc(wordings, func(w wording) bool { return w.kind == kind })]
		said := Voice{}.Say(adviceOf(w))
		if call := strings.Index(said, "whatsapp_settings with op: open"); call < 0 || strings.Index(said, "`wamcp ") < call {
			t.Errorf("%s: %q", kind, said)
		}
	}
}

func TestAnErrorIsWordedForItsReader(t *testing.T) {
	err := domain.Errorf(domain.Forbidden, "that chat is not in send_allow").
		WithHint("Nothing was removed. `wamcp access list` shows the clients and their IDs.").WithRemedy(domain.WidenList, "send_allow")
	const inPortuguese = "essa conversa não está entre as que podem receber envios (send_allow)"
	for _, c := range []struct {
		voice         Voice
		message, hint string
	}{
		{Voice{Terminal: true, Language: domain.Portuguese, Command: "w"}, inPortuguese, "Nada foi removido. `w access list` mostra os clientes e os IDs deles. " +
			"Só o dono da conta pode ampliar a lista, com `w config set send_allow` em um terminal."},
		{Voice{Page: true, Language: domain.Portuguese}, strings.TrimSuffix(inPortuguese, " (send_allow)"), "Nada foi removido. Você pode incluir a conversa na lista em Regras."},
		{Voice{Page: true, Language: domain.English}, "that chat is not among those that the assistant may write to", "Nothing was removed. You can add the chat to the list under Rules."},
	} {
		if got := c.voice.Error(err); got.Code != domain.Forbidden || got.Message != c.message || got.Hint != c.hint {
			t.Errorf("%+v: %+v", c.voice, *got)
		}
	}
}

func TestThePageDoesNotSpeakToTheAssistant(t *testing.T) {
	advice := domain.Advice{Hint: "Ask the user which one is meant, then call again with its ID."}
	if got := (Voice{Page: true, Language: domain.English}).Say(advice); got != "Choose the one that you mean." {
		t.Errorf("on the page: %q", got)
	}
	if got := (Voice{}).Say(advice); got != advice.Hint {
		t.Errorf("to the assistant: %q", got)
	}
}
