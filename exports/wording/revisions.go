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
	pick := w.lang.Pick
	var all []Earlier
	for i, revision := range revisions {
		var next domain.Revision
		if i+1 < len(revisions) {
			next = revisions[i+1]
		} else if revision.Text == m.Text {
			break
		}
		label := Join(
			pick("Texto anterior", "Earlier wording")+when(revision.Text == "", pick(" (vazio)", " (empty)")),
			when(!revision.Time.IsZero(), pick("escrito em ", "written ")+w.Moment(revision.Time)),
			when(!next.Time.IsZero(), pick("substituído em ", "replaced ")+w.Moment(next.Time)),
		)
		all = append(all, Earlier{Label: label, Text: revision.Text})
	}
	return all
}
