package wording

import "wamcp/domain"

// Attempt says in one line who tried too late to edit or delete a message, when, and with what words.
func (w Words) Attempt(a domain.Attempt) string {
	pick := w.lang.Pick
	if a.Kind == domain.RevokeAttempt {
		return Join(pick("Tentativa de apagar fora do prazo, sem efeito", "Attempt to delete, too late to take effect"), a.Sender, w.Moment(a.Time))
	}
	heading := Join(pick("Tentativa de edição fora do prazo, sem efeito", "Attempt to edit, too late to take effect"), a.Sender, w.Moment(a.Time))
	return joinWith(": ", heading, a.Text)
}
