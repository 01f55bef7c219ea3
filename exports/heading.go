package exports

import (
	"cmp"
	"slices"
	"time"

	"wamcp/domain"
	"wamcp/domain/service/history"
	"wamcp/domain/store/archive"
)

// newHeading describes the selected messages. stopReasons has what ended the asking of the phone for each chat.
func (r Request) newHeading(reader *archive.Reader, selected selection, at history.Moment, stopReasons map[domain.ChatID]domain.StopReason) (head domain.Heading, err error) {
	zone := reader.Zone()
	head = domain.Heading{Period: inZone(r.Period, zone), Timezone: zone.String(), CapturedAt: at.Now.Truncate(time.Second).In(zone), Participants: []domain.Participant{}}
	var coverages []domain.Coverage
	for _, share := range selected {
		section, err := r.newSection(reader, share, at, stopReasons[share.chat.ID])
		if err != nil {
			return head, err
		}
		if share.Count > 0 {
			section.First = head.MessageCount + 1
		}
		if share.chat.Kind == domain.GroupChat || len(selected) > 1 {
			head.OwnerPhone = reader.Me().Phone
		}
		head.MessageCount += share.Count
		head.Sections = append(head.Sections, section)
		coverages = append(coverages, section.Coverage)
	}
	if r.IsExcerpt() {
		if head.Excerpt, err = r.describeExcerpt(reader, selected); err != nil {
			return head, err
		}
	}
	if len(selected) == 1 {
		return head.Of(head.Sections[0]), nil
	}
	head.Coverage = combine(coverages)
	for _, section := range head.Sections {
		for _, p := range section.Participants {
			if !slices.ContainsFunc(head.Participants, func(known domain.Participant) bool { return known.ID == p.ID }) {
				head.Participants = append(head.Participants, domain.Participant{Person: p.Person}) // a role is one chat's
			}
		}
	}
	return head, nil
}

func (r Request) newSection(reader *archive.Reader, s share, at history.Moment, stopReason domain.StopReason) (section domain.Section, err error) {
	section = domain.Section{Chat: s.chat, MessageCount: s.Count}
	if section.Coverage, err = coverageOf(reader, s, at, stopReason); err != nil {
		return section, err
	}
	if s.Excerpt != nil {
		section.Omitted = s.Excerpt.Omitted
	}
	// A direct chat lists both sides. A group's silent members are counted, and named only
	// on request, since an export is handed to others and those members did not take part.
	listing := cmp.Or(r.Participants, domain.ListAuthors)
	if s.chat.Kind == domain.DirectChat {
		listing = domain.ListAll
	}
	section.Participants = reader.ParticipantsOf(s.Range, listing)
	if s.chat.Kind != domain.GroupChat {
		return section, nil
	}
	members, err := reader.Participants(s.chat.ID)
	section.Listed, section.MemberCount = listing, len(members)
	return section, err
}

func (r Request) describeExcerpt(reader *archive.Reader, selected selection) (*domain.Excerpt, error) {
	excerpt := &domain.Excerpt{ByID: len(r.MessageIDs) > 0, Query: r.Query, Context: r.Context}
	for _, id := range r.Senders {
		sender, err := reader.Person(string(id))
		if err != nil {
			return nil, err
		}
		excerpt.Senders = append(excerpt.Senders, sender)
	}
	var unread domain.UnreadFiles
	for _, share := range selected {
		excerpt.Chosen += share.Excerpt.Chosen
		excerpt.Omitted += share.Excerpt.Omitted
		if r.Query == "" {
			continue
		}
		files, err := reader.UnreadFiles(archive.Filter{Chat: share.chat.ID, Period: r.Period, Senders: r.Senders})
		if err != nil {
			return nil, err
		}
		unread.Count += files.Count
		unread.AtLeast = unread.AtLeast || files.AtLeast
	}
	if unread != (domain.UnreadFiles{}) {
		excerpt.Unread = &unread
	}
	return excerpt, nil
}
