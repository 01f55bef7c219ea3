package tests

import (
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"wamcp/domain/whatsapp/sandbox"
)

// inventedTexts is what the invented account says in a chat during a period, oldest first. Reactions and other changes are no messages.
func inventedTexts(chat string, during period) (all []string) {
	for _, line := range invented() {
		isChange := line.React+line.Edit+line.Revoke+line.Vote != ""
		if line.Chat == chat && !isChange && !line.Time.Before(during.From) && line.Time.Before(during.To) {
			all = append(all, line.Text)
		}
	}
	return all
}

// Each question is one call, with the person's own words in its fields.
func TestTheQuestionsOfTheReadmeAreAnsweredAtTheFirstCall(t *testing.T) {
	w, c := linked(t)
	readme, err := os.ReadFile("../README.md")
	w.ok(err)
	asked := func(question string) {
		w.contains("the README", strings.ReplaceAll(string(readme), "\n> ", " "), question)
	}

	asked("Quem está esperando minha resposta?")
	var waiting []string
	for _, chat := range c.call("list_chats", `{"view": "awaiting_reply"}`).Chats {
		waiting = append(waiting, chat.Name)
	}
	w.equal("who waits", strings.Join(waiting, ", "), "Ana Lima, Mãe, "+sandbox.CondoName+", ~Júlia Prado, Dr. Paulo")

	asked("O que a Ana Lima disse nos últimos 7 dias?")
	week := c.call("get_messages", `{"selector": "a Ana Lima", "period": "nos últimos 7 dias", "order": "oldest"}`)
	if want := inventedTexts(sandbox.AnaLimaPhone, week.Period); len(want) == 0 || !slices.Equal(texts(week.Messages), want) {
		t.Errorf("the week reads %q, want %q", texts(week.Messages), want)
	}
	w.equal("the week's coverage", week.Coverage.Complete, true)

	asked("Exporta o grupo do condomínio de março em PDF.")
	export := c.awaitJob(c.call("get_chat", `{"selector": "o grupo do condomínio", "period": "de março", "format": "pdf"}`))
	w.equal("the export", export.Chat.Name+" "+export.Status+" "+w.content(export.Files[0])[:5], sandbox.CondoName+" done %PDF-")
	w.equal("its month", export.Period.From.Month(), time.March)
	w.equal("its messages", export.MessageCount, len(inventedTexts(sandbox.CondoID, export.Period)))
	w.equal("its coverage", export.Coverage.Complete, true)

	asked("Avisa a Ana Lima que chego às 15h.")
	action := c.call("send_message", `{"selector": "Ana Lima", "text": "Chego às 15h."}`)
	w.equal("the preview", action.Status+" "+action.Target.Phone+" "+action.Preview, "pending_confirmation +"+sandbox.AnaLimaPhone+" Chego às 15h.")
	w.equal("who a first name alone may be", len(c.refuses("ambiguous", "send_message", `{"selector": "Ana", "text": "Chego às 15h."}`).Candidates), 2)
}

func TestTheInventedBuildingHasMessagesInEveryMonth(t *testing.T) {
	for today := time.Date(2027, 1, 1, 12, 0, 0, 0, zone); today.Year() == 2027; today = today.AddDate(0, 0, 10) {
		months := map[time.Month]bool{}
		for _, line := range sandbox.InventedAccount(today) {
			if line.Chat == sandbox.CondoID {
				months[line.Time.Month()] = true
			}
		}
		if len(months) != 12 {
			t.Errorf("on %v it has messages in %d months", today, len(months))
		}
	}
}
