package archive

import (
	"slices"

	"wamcp/domain"
	"wamcp/domain/names"
)

const maxCandidates = 10

// strictness says whether a near match may stand for a selector.
type strictness int

const (
	asWritten strictness = iota
	asSpoken
)

// choice is what a selector may mean: the parties that it names as written, or else the near matches.
type choice struct {
	written []*party
	near    nearMatches
}

// choose returns the one party that is meant, or an error with the candidates. what is the word for one of them.
func (r *Reader) choose(c choice, how strictness, what string, describe func(*party) domain.Candidate) (*party, error) {
	const ask = "Ask the user which one is meant, then call again with its ID."
	var err *domain.Error
	switch likely := len(c.near.from(names.Likely)); {
	case len(c.written) == 1:
		return c.written[0], nil
	case len(c.written) > 1:
		err = domain.Errorf(domain.Ambiguous, "%d %ss match", len(c.written), what).WithHint(ask)
	case len(c.near) == 0:
		return nil, domain.Errorf(domain.NotFound, "no %s has that name or number", what).WithRemedy(FindByName)
	case how == asSpoken && c.near.isClear():
		p := r.party(c.near[0].id)
		r.lookups.taken = append(r.lookups.taken, r.nameOf(p).marked)
		return p, nil
	case likely > 1:
		err = domain.Errorf(domain.Ambiguous, "no %s has that very name, and %d are near it", what, len(c.near.worthShowing())).WithHint(ask)
	default:
		err = domain.Errorf(domain.NotFound, "no %s has that very name, and a near one is not enough", what).
			WithHint("Ask the user whether one of the candidates is meant, then call again with its ID.")
	}
	near := c.near.worthShowing()
	candidates := slices.Concat(c.written, r.partiesNear(near[:min(len(near), maxCandidates)]))
	err.Candidates = mapped(candidates[:min(len(candidates), maxCandidates)], describe)
	return nil, err
}

// NearNames lists the names that r has so far taken for selectors that were only near them.
func (r *Reader) NearNames() []string { return r.lookups.taken }

func (r *Reader) chatCandidate(p *party) domain.Candidate {
	chat := r.showChat(p)
	return domain.Candidate{ChatID: chat.ID, Name: chat.Name, Kind: chat.Kind, Phone: chat.Phone, Imported: chat.Imported}
}

func (r *Reader) personCandidate(p *party) domain.Candidate {
	person := r.showPerson(p)
	return domain.Candidate{ContactID: person.ID, Name: person.Name, Phone: person.Phone, Imported: p.origin != onWhatsApp}
}
