package archive

import "wamcp/domain"

// HasRoster reports whether the whole list of a group's members has ever been stored.
func (r *Reader) HasRoster(group domain.Address) bool {
	_, at := r.fact(r.partyAt(group), factRoster)
	return at > 0
}
