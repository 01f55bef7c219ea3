package approval

import (
	"slices"
	"strings"

	"wamcp/actions"
	"wamcp/domain"
)

// outcome is what the page says in place of the question.
type outcome struct {
	Words string
	// Reason is why the action was refused, failed or is in doubt.
	Reason string
	// Bad marks an action that did not end as a yes would have it.
	Bad bool
	// CanWithdraw is true while a yes can be taken back, and Unfinished until the action has ended.
	CanWithdraw, Unfinished bool
}

// outcomeOf is nil for an action that awaits an answer.
func outcomeOf(action actions.Action, lang domain.Language) *outcome {
	if action.NeedsApproval {
		return nil
	}
	nothing := lang.Pick(" Nada foi enviado.", " Nothing was sent.")
	if action.From == "" {
		nothing = lang.Pick(" Nada foi feito.", " Nothing was done.")
	}
	o := &outcome{Reason: reasonIn(action.Reason, lang)}
	switch action.Status {
	case actions.Pending:
		o.Words = lang.Pick("Permitido. Volte ao assistente e peça que ele confirme.", "Allowed. Go back to the assistant and ask it to confirm.")
		if refusal := action.LastRefusal(); refusal != "" {
			o.Words = lang.Pick("Você permitiu, mas o wamcp não pôde seguir.", "You allowed it, but wamcp could not go ahead.") + nothing +
				lang.Pick(" Resolvido o motivo, peça ao assistente que confirme de novo.", " Once the reason is gone, ask the assistant to confirm again.")
			o.Reason = reasonIn(refusal, lang)
			o.Bad = true
		}
		if trusted(action) {
			o.Words += lang.Pick(" Esta conversa agora é de confiança.", " This chat is now trusted.")
		}
		o.CanWithdraw = true
		o.Unfinished = true
	case actions.Dispatching:
		o.Words = lang.Pick("Em andamento. Já não dá para voltar atrás.", "Under way. It is too late to take it back.")
		o.Unfinished = true
	case actions.Cancelled:
		o.Words = lang.Pick("Cancelado.", "Cancelled.") + nothing
		o.Bad = true
	case actions.Expired:
		o.Words = lang.Pick("O prazo acabou.", "It has expired.") + nothing
		o.Reason = reasonIn(action.LastRefusal(), lang)
		o.Bad = true
	case actions.Failed:
		o.Words = lang.Pick("Falhou. Nada foi enviado.", "It failed. Nothing was sent.")
		o.Bad = true
	case actions.Unconfirmed:
		o.Words = lang.Pick("Em dúvida: pode ter ido. Confira no celular antes de repetir.", "In doubt: it may have gone out. Look at the phone before you repeat it.")
		o.Bad = true
	case actions.Done:
		o.Words = lang.Pick("Agendado. O assistente pode cancelar o agendamento.", "Scheduled. The assistant can cancel the schedule.")
		if action.Kind == actions.FetchURL {
			o.Words = lang.Pick("Download liberado. Enviar o arquivo é outro passo, no assistente.", "The download went ahead. Sending the file is another step, in the assistant.")
			o.Unfinished = action.NextActionID == "" // the download may yet fail
		}
	default:
		o.Words = lang.Pick("Feito. Já não dá para voltar atrás por aqui.", "Done. It is too late to take it back here.")
	}
	return o
}

func trusted(action actions.Action) bool {
	return slices.ContainsFunc(action.History, func(step actions.Step) bool { return step.Event == "trusted" })
}

// commonReasons puts in Portuguese the reasons that hold certain words. The first that matches counts.
var commonReasons = []struct{ english, portuguese string }{
	{"since the preview", "algo mudou desde a prévia; peça ao assistente que prepare de novo"},
	{"WhatsApp refused the message with error 463", "o WhatsApp está limitando as mensagens desta conta a quem não escreveu primeiro; escreva pelo celular"},
	{"WhatsApp refused", "o WhatsApp recusou"},
	{"WhatsApp did not", "o WhatsApp não respondeu a tempo"},
	{"the connection was lost", "a conexão caiu"},
	{"sending is turned off", "o envio está desligado nas configurações"},
	{"not in send_allow", "esta conversa não está entre as que podem receber envios"},
	{"messages are going out too fast", "muitos envios em pouco tempo; espere um minuto"},
	{string(domain.Forbidden) + ": ", "as suas configurações não permitem"},
	{string(domain.Offline) + ": ", "o wamcp está sem conexão com o WhatsApp"},
	{string(domain.NotLinked) + ": ", "o WhatsApp não está conectado a este computador"},
	{string(domain.Busy) + ": ", "outro processo do wamcp está ocupado ou parado"},
	{"URL", "não foi possível baixar o arquivo"},
}

// reasonIn words a record's reason, which is in English, for a person. Only the original has the details, so it follows.
func reasonIn(reason string, lang domain.Language) string {
	if strings.HasPrefix(reason, "declined ") {
		return lang.Pick("você recusou", reason)
	}
	for _, common := range commonReasons {
		if strings.Contains(reason, common.english) {
			return lang.Pick(common.portuguese+" ("+reason+")", reason)
		}
	}
	return reason
}
