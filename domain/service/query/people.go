package query

import (
	"context"

	"wamcp/domain"
	"wamcp/domain/store/archive"
)

// People returns the people with some IDs, as they are stored.
func (s *Service) People(ctx context.Context, ids []domain.PersonID) (people []domain.Person, err error) {
	err = s.cfg.Gate.Read(ctx, func(r *archive.Reader) error {
		for _, id := range ids {
			person, err := r.LikelyPerson(string(id))
			if err != nil {
				return err
			}
			people = append(people, person)
		}
		return nil
	})
	return people, err
}
