package actions

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"wamcp/domain"
	"wamcp/domain/archive"
)

const (
	maxPhraseName = 40
	// repeatWindow is how long a sent text counts as just sent.
	repeatWindow = time.Hour
)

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
		if !isInvisible(r) && (unicode.In(r, unicode.L, unicode.Nd, unicode.Mc) || strings.ContainsRune(".-+&"+domain.ChosenMark, r)) {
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
	stranger := to.ID != "" && !to.OwnerWrote
	p.risk(stranger && isNew, "Primeiro contato: pelo que consta no arquivo, você nunca escreveu nesta conversa.",
		"First contact: the owner has not written in this chat, as far as the archive shows.")
	p.risk(stranger && !isNew, "Pelo que consta no arquivo, você nunca escreveu nesta conversa.",
		"The owner has not written in this chat, as far as the archive shows.")
	p.risk(p.hides, "O texto (%d caracteres) tem caracteres invisíveis ou longos trechos em branco, mostrados entre ⟦ e ⟧.",
		"The text (%d characters) holds hidden characters or long blanks, shown in the preview between ⟦ and ⟧.",
		utf8.RuneCountInString(cmp.Or(p.Text, p.out.Text, r.Preview)))
	selfNamed := to.NameSource == domain.ChosenName || to.NameSource == domain.BusinessName
	p.warn(selfNamed && !to.IsOwner, "Não está na sua agenda, e escolheu este nome. Confira o número.",
		"Not in the address book, and chose this name. Check the number.")
	p.warn(!r.isLocal() && p.link.Connection != domain.Connected && p.link.Connection != domain.Connecting,
		"Não há conexão agora. A confirmação terá de esperar por ela.", "There is no connection now. Confirming will have to wait for one.")
	if !isNew {
		return
	}
	p.warn(to.Muzzled, "Você saiu deste grupo, ou só admins podem escrever nele. O WhatsApp deve recusar a mensagem.",
		"The owner has left this group, or only its admins may write. WhatsApp will probably refuse the message.")
	p.warn(to.Timer > 0, "As mensagens desta conversa são temporárias, e esta também será.", "Messages in this chat disappear, and so will this one.")

	p.warn(count(recent, func(other *record) bool {
		return repeats(r, other) && other.Status == Sent && r.CreatedAt.Sub(other.CreatedAt) < repeatWindow
	}) > 0, "O mesmo conteúdo foi enviado a esta conversa na última hora.", "The same content was sent to this chat within the last hour.")
	p.warn(count(recent, func(other *record) bool {
		return repeats(r, other) && (other.Status == Unconfirmed || other.Status == Dispatching)
	}) > 0, "O mesmo conteúdo pode já ter sido enviado a esta conversa: uma tentativa anterior ficou em dúvida.",
		"The same content may already have gone out to this chat: an earlier attempt was left in doubt.")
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

// repeats reports whether the recipient of r would take it for a second copy of other.
func repeats(r, other *record) bool {
	a, b := &r.Message, &other.Message
	switch {
	case a.To != b.To || b.Act != "" || a.Type() != b.Type():
		return false
	case a.File != nil && bytes.Equal(a.File.SHA256, b.File.SHA256):
		return true
	case a.Type() == domain.TextMessage:
		return a.Text == b.Text
	}
	return r.Preview == other.Preview // a converted voice note never has the same bytes twice
}
