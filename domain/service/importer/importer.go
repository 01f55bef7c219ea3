// Package importer brings chats from files into the archive. Each kind of file is a [Source].
//
// A file may have no message IDs, so what is new is decided by comparing content with what is stored.
// All that can refuse a chat happens before the first write, and since a second run finds the messages
// of the first, an interrupted import is resumed by running it again.
package importer

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"wamcp/domain"
	"wamcp/domain/dedup"
	"wamcp/domain/policy"
	"wamcp/domain/service/importer/source"
	"wamcp/domain/store/archive"
	"wamcp/domain/store/profile"
)

// Archive is the writes that an import makes.
type Archive interface {
	Import(plan archive.ImportPlan) *archive.Import
	PlanMoves(ctx context.Context, chat dedup.Party, sha256 string, moves []archive.Move) error
	FinishMoves(ctx context.Context, keep archive.WriteOptions) error
	SweepFiles(ctx context.Context, remove func(sha256 []byte) error) error
}

// Service imports into one profile.
type Service struct {
	Profile profile.Profile
	Archive Archive
	Gate    archive.Gate
	Now     func() time.Time
}

// Request says what to import.
type Request struct {
	Path string
	// Name names a chat that exists only as files.
	Name string
	// Me is the owner's name in the file.
	Me string
	// Senders maps a name in the file to the selector of the person who had it. It overrules what the name suggests.
	Senders map[string]string
	// Zone is the time zone that the phone was in. Nil means the policy's.
	Zone *time.Location
	// ZoneStated is set if the time zone was given for this file, and so corrects an earlier import of it.
	ZoneStated bool
	// Into is the selector of a chat to add to.
	Into      string
	DateOrder source.DateOrder
	// Progress, if set, is told how many of the file's entries a stage has been through.
	Progress func(stage Stage, done, total int)

	// title is the name that the file had, if its path has another.
	title string
	// from and maxUnpacked are set for a file that came as a message: its sender, and how large it may unpack.
	from        domain.PersonID
	maxUnpacked int64
}

// Stage is one pass over the file.
type Stage string

// The stages, in order. Reading is skipped where there is no attachment and no chat to recognise,
// and Comparing where the chat has nothing in the file's span.
const (
	Reading   Stage = "Reading"
	Comparing Stage = "Comparing"
	Storing   Stage = "Storing"
)

// Import adds what is new in a file to the archive, and returns a result for each chat. It needs no link and never connects.
// With an error, the results are those of the chats imported before it.
func (s *Service) Import(ctx context.Context, voice Voice, request Request) (results []Result, err error) {
	rules, opts, err := s.prepare(ctx, voice, request)
	if err != nil {
		return nil, err
	}
	from := sourceOf(request)
	file, err := from.Open(ctx, request.Path, opts)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	chats := file.Chats()
	if len(chats) > 1 && (request.Name+request.Into+request.Me != "" || len(request.Senders) > 0) {
		return nil, refuse("the file has %d chats, and a name, a destination or a sender can be given only for one", len(chats))
	}
	if request.Progress == nil {
		request.Progress = func(Stage, int, int) {}
	}
	keep := archive.WriteOptions{KeepDeleted: rules.KeepDeleted, KeptFrom: rules.KeptFrom(s.Now())}
	for i, chat := range chats {
		imp := &chatImport{Request: request, Service: s, voice: voice, rules: rules, keep: keep, source: from, opts: opts, index: i}
		imp.setChat(chat)
		if err := imp.run(ctx); err != nil {
			return results, err
		}
		results = append(results, imp.result)
	}
	return results, nil
}

// prepare returns the policy, in the file's zone, and the options with which to open the file.
func (s *Service) prepare(ctx context.Context, voice Voice, request Request) (rules policy.Policy, opts source.Options, err error) {
	if rules, err = s.Gate.Policy(ctx); err != nil {
		return rules, opts, err
	}
	rules.Zone = cmp.Or(request.Zone, rules.Zone)
	opts = source.Options{
		DateOrder: request.DateOrder, DateOrderName: say(voice, DateOrderOption),
		Zone: rules.Zone, Title: request.title, MaxUnpacked: request.maxUnpacked,
		StatedNames: slices.Collect(maps.Keys(request.Senders)),
	}
	if request.Me != "" {
		opts.StatedNames = append(opts.StatedNames, request.Me)
	}
	err = s.Gate.ReadUnrestricted(ctx, func(r *archive.Reader) error {
		opts.KnownNames = r.LongNames()
		return nil
	})
	return rules, opts, err
}
