package archive

import (
	"slices"

	"wamcp/domain"
)

// UnsupportedKinds counts, by kind, the messages from WhatsApp that wamcp cannot show. It reads every message.
func (r *Reader) UnsupportedKinds() map[string]int {
	counts := map[string]int{}
	var kind string
	var count int
	defer r.interruptibly()()
	r.each(`SELECT nullif(extra, '') ->> 'unsupported' AS kind, count(*) FROM messages
		WHERE type = ? AND NOT flags & ? AND `+r.allowed("chat")+` GROUP BY kind HAVING kind IS NOT NULL`,
		args{typeNumbers[domain.UnsupportedMessage], int(flagImported)}, func() { counts[kind] = count }, &kind, &count)
	return counts
}

// ReachedOwnDevice reports whether another of the owner's devices has confirmed a message that wamcp sent.
func (r *Reader) ReachedOwnDevice(id domain.MessageID) (bool, error) {
	m, err := r.message(id)
	if err != nil {
		return false, err
	}
	return slices.ContainsFunc(r.changesTo(&m), func(c change) bool { return c.kind == domain.ChangeAccepted }), nil
}
