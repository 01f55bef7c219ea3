package wording

import "wamcp/domain"

// Notice is what a reader must know before reading on. Formats set it apart, above the facts.
type Notice struct {
	Title string
	Lines []string
	// IsWarning is set unless it says that nothing is missing.
	IsWarning bool
	// IsCoverage is set for the verdict on one chat, which its stopping condition explains.
	IsCoverage bool
}

// Notices are those of a document's heading: that it is a selection, what it covers, and that it is redacted.
func (w Words) Notices(head domain.Heading) (notices []Notice) {
	if head.Excerpt != nil {
		notices = append(notices, w.selection(head))
	}
	if head.IsDossier() {
		notices = append(notices, w.dossierCoverage(head))
	} else {
		notices = append(notices, w.ChatCoverage(head))
	}
	if head.Redaction != nil {
		notices = append(notices, Notice{Title: w.redactedTitle(), Lines: []string{w.Redacted(head)}, IsWarning: true})
	}
	return notices
}

func (w Words) redactedTitle() string { return w.T("Redacted copy ## an export") }

// ChatCoverage is the verdict on one chat. That of a selection is about the messages that it was chosen from.
func (w Words) ChatCoverage(head domain.Heading) Notice {
	c := head.Coverage
	notice := Notice{Title: w.chatVerdict(head), IsWarning: c.MayLack(), IsCoverage: true}
	switch {
	case head.Excerpt == nil:
		notice.Lines = []string{w.Coverage(c)}
	case c.MayLack():
		notice.Lines = []string{joinWith(" ", w.unsureSource(), w.knownGaps(c))}
	default:
		notice.Lines = []string{w.sureSource()}
	}
	return notice
}

func (w Words) chatVerdict(head domain.Heading) string {
	if head.Excerpt == nil {
		return w.Verdict(head.Coverage)
	}
	return w.either(head.Coverage.MayLack(), "Selected from a partial history", "Selected from a history with no gaps")
}

// Standing is what every page repeats of the notices, since a page may be shown without the cover.
func (w Words) Standing(head domain.Heading) string {
	verdict := w.chatVerdict(head)
	if head.IsDossier() {
		verdict = w.dossierVerdict(head)
	}
	if head.Excerpt != nil {
		verdict = Join(w.T("Only chosen messages"), when(head.Coverage.MayLack(), verdict))
	}
	return Join(verdict, when(head.Redaction != nil, w.redactedTitle()))
}
