package archive

// Part is count of a run's messages, after the first skip.
func (r *Reader) Part(run Range, skip, count int) Range {
	whole := run.selection
	keyAt := func(offset int) int64 {
		return r.number(`SELECT key FROM messages m WHERE `+r.where(whole)+` ORDER BY key LIMIT 1 OFFSET ?`, whole.from, whole.to, offset)
	}
	if skip > 0 {
		run.selection.from = keyAt(skip)
	}
	if skip+count < run.Count {
		run.selection.to = keyAt(skip + count)
	}
	run.Count = count
	return run
}
