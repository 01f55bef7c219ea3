package actions

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"wamcp/domain"
	"wamcp/domain/store/archive"
	"wamcp/domain/text"
)

const maxPhraseName = 40

// phrase names the verb and the recipient, because a host's approval box shows only the arguments.
func phrase(id domain.ActionID, k kind, to domain.Chat, lang domain.Language) string {
	var mark string
	switch {
	case to.Kind == domain.GroupChat:
		mark = lang.Pick("(grupo)", "(group)")
	case to.Kind == domain.ChannelChat:
		mark = lang.Pick("(canal)", "(channel)")
	case to.Phone != "":
		mark = lang.Pick("(final ", "(ending ") + to.Phone[max(len(to.Phone)-4, 0):] + ")"
	case to.ID != "":
		mark = lang.Pick("(sem número)", "(no number)")
	}
	words := []string{lang.Pick("CONFIRMO "+k.portuguese, "I CONFIRM "+k.english), harmless(to.Name), mark, string(id)}
	return strings.Join(strings.Fields(strings.Join(words, " ")), " ")
}

// harmless reduces a name, which its owner may have chosen, to what cannot pose as the rest of a phrase.
func harmless(name string) string {
	plain := strings.Map(func(r rune) rune {
		if !text.IsInvisible(r) && (unicode.In(r, unicode.L, unicode.Nd, unicode.Mc) || strings.ContainsRune(".-+&"+domain.ChosenMark, r)) {
			return r
		}
		return ' '
	}, norm.NFC.String(name))
	runes := []rune(strings.Join(strings.Fields(plain), " "))
	return string(runes[:min(len(runes), maxPhraseName)])
}

// assess adds the warnings that all kinds share.
func (p *plan) assess(recent []*record) {
	r, to := p.record, p.to
	isNew := p.out.Act == "" && !r.isLocal()
	if p.kind.grave {
		r.ask("Esta ação é difícil ou impossível de desfazer.", "This action is hard or impossible to undo.")
	}
	if p.out.Act == domain.ActEdit && !p.replacesSentText(recent) {
		r.ask("A edição troca um texto que você mesmo digitou.", "The edit replaces a text that the owner typed.")
	}
	stranger := to.ID != "" && !to.OwnerWrote && !to.IsOwner
	p.risk(stranger && isNew, "Primeiro contato: o arquivo não tem mensagem sua aqui.",
		"First contact: the archive has nothing by the owner here.")
	p.risk(stranger && !isNew, "Pelo que consta no arquivo, você nunca escreveu nesta conversa.",
		"The owner has not written in this chat, going by the archive.")
	p.risk(p.hides, "O texto (%d caracteres) tem partes ocultas, entre ⟦ e ⟧.",
		"The text (%d characters) has hidden parts, between ⟦ and ⟧.",
		utf8.RuneCountInString(cmp.Or(p.Text, p.out.Text, r.Preview)))
	selfNamed := to.NameSource == domain.ChosenName || to.NameSource == domain.BusinessName
	p.warn(selfNamed && !to.IsOwner, "Não está na sua agenda, e escolheu este nome. Confira o número.",
		"Not in the address book, and chose this name. Check the number.")
	p.warn(!r.isLocal() && p.link.Connection != domain.Connected && p.link.Connection != domain.Connecting,
		"Não há conexão agora. A confirmação terá de esperar por ela.", "There is no connection now. Confirming will have to wait for one.")
	if !isNew {
		return
	}
	p.warn(to.CannotPost, "Você saiu deste grupo, ou só admins podem escrever nele. O WhatsApp deve recusar a mensagem.",
		"The owner has left this group, or only its admins may write. WhatsApp will probably refuse the message.")
	p.warn(to.Timer > 0, "As mensagens desta conversa são temporárias, e esta também será.", "Messages in this chat disappear, and so will this one.")
	if p.out.Contacts != nil {
		r.ask("Um cartão de contato passa adiante o nome e o número de alguém.", "A contact card passes on somebody's name and number.")
	}
	r.noteRepeat(recent, r.CreatedAt)
}

// warnOfTimelock applies to every person, since only WhatsApp knows whom it counts as new.
func (p *plan) warnOfTimelock() error {
	if p.out.Act != "" || p.record.isLocal() || p.to.Kind != domain.DirectChat || p.to.IsOwner {
		return nil
	}
	return p.read(func(r *archive.Reader) error {
		const portuguese = "O WhatsApp limitou esta conta%s: deve recusar mensagens a quem não escreveu primeiro."
		const english = "WhatsApp has limited this account%s: it will probably refuse messages to people who have not written first."
		lock := r.Timelock()
		if !lock.InForce(p.record.CreatedAt) {
			return nil
		}
		var ends warning
		if until := lock.Until.In(r.Zone()); !until.IsZero() {
			ends = warning{until.Format(" até 02/01/2006 15:04"), until.Format(" until 2006-01-02 15:04")}
		}
		p.record.Warnings = append(p.record.Warnings, warning{fmt.Sprintf(portuguese, ends.Portuguese), fmt.Sprintf(english, ends.English)})
		return nil
	})
}
