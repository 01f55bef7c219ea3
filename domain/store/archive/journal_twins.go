package archive

// twins are two rows, both from earlier transactions, that have proved to be one message.
type twins struct {
	rows [2]row
	// alike is set if whoever has seen one has seen all that the other shows.
	alike bool
}

// noteTwins keeps a message that was stored twice from arriving twice. It is called before copied gives way to kept.
func (w *writer) noteTwins(copied, kept *row) {
	copyIsNew, keptIsNew := w.news.isNew(copied.ref), w.news.isNew(kept.ref)
	switch {
	case copyIsNew:
		w.news.drop(copied.ref)
	case keptIsNew:
		w.news.drop(kept.ref)
		// Two sources word one message differently, so only an edit or a placeholder makes its content news.
		before, after := w.appearanceOf(copied), w.appearanceOf(kept)
		if !before.flags.has(flagMissing) && !after.flags.has(flagEdited) {
			before.text = after.text
		}
		before.content = after.content
		w.news.touch(kept.ref, &before)
	default:
		a, b := w.appearanceOf(copied), w.appearanceOf(kept)
		alike := (a.flags|b.flags)&(flagEdited|flagDeleted) == 0 && len(a.responses)+len(b.responses) == 0
		w.news.twins = append(w.news.twins, twins{[2]row{*copied, *kept}, alike})
	}
}

// joinTwins withdraws the later arrival of each pair, unless it brought what the earlier lacked.
func (w *writer) joinTwins(pairs []twins) {
	if len(pairs) == 0 {
		return
	}
	var refs []int64
	for _, pair := range pairs {
		refs = append(refs, pair.rows[0].ref, pair.rows[1].ref)
	}
	arrived := map[int64]int64{} // 0 for one from before the journal's start
	var ref, seq int64
	w.each(`SELECT ref, max(seq) FROM journal WHERE kind = ? AND ref IN (SELECT value FROM json_each(?)) GROUP BY ref`,
		args{int64(eventArrived), w.encode(refs)}, func() { arrived[ref] = seq }, &ref, &seq)
	for _, pair := range pairs {
		earlier, later := pair.rows[0], pair.rows[1]
		if arrived[earlier.ref] > arrived[later.ref] {
			earlier, later = later, earlier
		}
		switch {
		case earlier.flags.has(flagMissing) && !later.flags.has(flagMissing):
		case pair.alike:
			w.exec(blankEvents+`seq = ?`, arrived[later.ref])
		default:
			w.exec(`UPDATE journal SET kind = ? WHERE seq = ?`, int64(eventUpdated), arrived[later.ref])
		}
	}
}
