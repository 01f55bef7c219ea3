package archive

import "wamcp/domain"

// amend brings an imported message up to date with a copy from another file, and reports
// whether that changed it. What came from WhatsApp is never changed by a file.
func (im *Import) amend(w *writer, e *Imported) bool {
	if e.File != nil {
		// A sweep removes the file again unless some message turns out to have it.
		w.exec(`INSERT OR IGNORE INTO dropped_files (sha256) VALUES (?)`, e.File.SHA256)
	}
	m, found := w.rowAt(e.Copy)
	if !found || !m.flags.has(flagImported) || m.flags.has(flagDeleted) {
		return false
	}
	before := m
	switch {
	case e.Deleted:
		w.recordOwnChange(&m, domain.ChangeRevoke, "")
		w.applyChanges(&m)
		return true
	case e.Edited && e.Text != m.text && (e.Text != "" || e.Details.Media == nil) && (im.plan.Newest || !m.flags.has(flagEdited)):
		// An export does not date an edit, so only the last one can be kept.
		w.exec(`DELETE FROM changes WHERE bucket = ? AND wa_id = ? AND kind = ?`, bucketOf(m.waID), m.waID, int(domain.ChangeEdit))
		w.recordOwnChange(&m, domain.ChangeEdit, e.Text)
		w.applyChanges(&m)
	}
	settled := m
	if e.File != nil && !w.hasFile(m.key) {
		w.attachments(m.key, &e.Incoming)
		if !m.flags.has(flagEdited) && (e.Text != "" || w.extraOf(&m).Media == nil) {
			m.text = e.Text
		}
		m.kind, m.extra = typeNumbers[e.Type], w.encode(extra{Details: e.Details})
	}
	if e.Details.Poll != nil && im.plan.Newest {
		m.extra = w.encode(extra{Details: e.Details})
	}
	if m != settled {
		w.rewrite(&m)
	}
	return m != before
}
