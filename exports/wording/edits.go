package wording

import "wamcp/domain"

// Earlier is a wording that an edit replaced.
type Earlier struct {
	// Label says when it was written and when it was replaced, as far as that is known.
	Label string
	Text  string
}

// Earlier lists, oldest first, the revisions of m that came before its present text.
func (w Words) Earlier(m domain.Message, revisions []domain.Revision) []Earlier {
	var all []Earlier
	for i, revision := range revisions {
		var next domain.Revision
		if i+1 < len(revisions) {
			next = revisions[i+1]
		} else if revision.Text == m.Text {
			break
		}
		label := Join(
			joinWith(" ", w.t("Earlier wording"), w.tIf(revision.Text == "", "(empty)")),
			when(!revision.Time.IsZero(), w.t("written %s", w.Moment(revision.Time))),
			when(!next.Time.IsZero(), w.t("replaced %s", w.Moment(next.Time))),
		)
		all = append(all, Earlier{Label: label, Text: revision.Text})
	}
	return all
}

// Attempt says in one line who tried too late to edit or delete a message, when, and with what words.
func (w Words) Attempt(a domain.Attempt) string {
	if a.Kind == domain.RevokeAttempt {
		return Join(w.t("Attempt to delete, too late to take effect"), a.Sender, w.Moment(a.Time))
	}
	heading := Join(w.t("Attempt to edit, too late to take effect"), a.Sender, w.Moment(a.Time))
	return joinWith(": ", heading, a.Text)
}
