package welcome

import (
	_ "embed"
	"slices"

	"wamcp/cmd/wamcp/internal/admin/hosts"
	"wamcp/cmd/wamcp/internal/web/local"
	"wamcp/cmd/wamcp/internal/web/page"
	"wamcp/domain/text"
)

//go:embed ending.html
var endingPage page.Template

// The questions to try. Imported chats end when they were exported, and cannot be answered.
var (
	linkedQuestions = []text.Message{
		"Who is waiting for my reply? ## to try",
		"Sum up what happened in my groups yesterday.",
		"Which boletos and Pix receipts did I get this month?",
		"Make a PDF of the last 30 days of my most recent chat.",
	}
	importedQuestions = []text.Message{
		"Which WhatsApp chats do you have, and of what period?",
		"Sum up my most recent chat, with the dates.",
		"Find the messages that mention an amount of money.",
		"Make a PDF of the whole of my most recent chat.",
	}
	inventedQuestions = []text.Message{
		"Who is waiting for my reply? ## to try",
		"What did Ana Lima tell me last night?",
		"When is the boleto from Zé do Queijo due?",
		"Make a PDF of my chat with Marcos Oliveira.",
	}
)

func (s *screens) showEnding(r *local.Request) error {
	standing, err := s.linker.Standing(r.Context())
	if err != nil {
		return err
	}
	registry, err := s.registry()
	if err != nil {
		return err
	}
	view := struct {
		visit
		Questions    []text.Message
		HasAssistant bool
	}{visit: s.visit(r, stepEnding), HasAssistant: slices.ContainsFunc(registry.Standings(), hosts.Standing.IsReady)}
	switch {
	case s.isSandbox:
		view.Questions = inventedQuestions
	case standing.IsLinked():
		view.Questions = linkedQuestions
	case standing.HasChats:
		view.Questions = importedQuestions
	}
	return view.render(r, view, endingPage)
}
