package archive

import "wamcp/domain"

// Aliases lists every number and hidden address that are known to be one person's.
func (r *Reader) Aliases() (all []domain.AddressPair) {
	var alias domain.AddressPair
	r.each(`SELECT number.address, hidden.address FROM addresses hidden JOIN addresses number USING (party)
		WHERE hidden.address LIKE '%@lid' AND number.address LIKE '%@s.whatsapp.net'`,
		nil, func() { all = append(all, alias) }, &alias.Phone, &alias.Hidden)
	return all
}
