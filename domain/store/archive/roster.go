package archive

import "wamcp/domain"

// HasRoster reports whether the whole list of a group's members has ever been stored.
func (r *Reader) HasRoster(group domain.Address) bool {
	_, at := r.fact(r.partyAt(group), factRoster)
	return at > 0
}

// Roster is who was in a group at some moment. Its numbers mean something only to the archive that gave it.
type Roster struct {
	Parties []int64 `json:"parties"`
}

// Roster returns who is in a group now.
func (r *Reader) Roster(group domain.Address) Roster {
	return Roster{r.packed(`SELECT person FROM members WHERE chat = ? AND NOT gone`, r.partyAt(group))}
}

// JoinedSince counts those, besides the owner, who are in a group now and were not in earlier.
// Somebody whose two addresses have since been joined is not new.
func (r *Reader) JoinedSince(group domain.Address, earlier Roster) int {
	return int(r.number(`SELECT count(*) FROM members WHERE chat = ? AND NOT gone AND person != ? AND person NOT IN (
		SELECT ifnull(merged_into, id) FROM parties WHERE id IN (SELECT value FROM json_each(?)))`, r.partyAt(group), owner, r.encode(earlier.Parties)))
}
