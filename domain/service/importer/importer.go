// Package importer brings chats from files into the archive. Each kind of file is a [Source].
//
// A file need have no message IDs, so what is new is decided by comparing content with what is stored.
// All that can refuse a chat happens before the first write, and since a second run finds the messages
// of the first, an interrupted import is resumed by running it again.
package importer

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"time"

	"wamcp/domain"
	"wamcp/domain/dedup"
	"wamcp/domain/policy"
	"wamcp/domain/service/importer/chatfile"
	"wamcp/domain/service/importer/source"
	"wamcp/domain/store/archive"
	"wamcp/domain/store/locks"
	"wamcp/domain/store/profile"
	"wamcp/domain/text"
	"wamcp/media"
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
	// ZoneStated is set if the time zone was given for this file, and so corrects an earlier import of it.
	ZoneStated bool
	// Into is the selector of a chat to add to.
	Into      string
	DateOrder source.DateOrder
	// Progress, if set, is told how many of the file's entries a stage has been through.
	Progress func(stage Stage, done, total int)

	// from, title and maxUnpacked are set for a file that came as a message: its sender, its name, and how large it may unpack.
	from        domain.PersonID
	title       string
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

// chatImport is the import of one chat.
type chatImport struct {
	Request
	*Service
	rules policy.Policy
	keep  archive.WriteOptions
	// chat is the one at index in the file, which source opened. file is its summary.
	source Source
	index  int
	chat   source.Chat
	file   source.Summary
	// span holds all the chat's entries.
	span    archive.Span
	staging *media.Staging
	// attachments has the files found, by the names that entries give them.
	attachments map[string]media.StagedFile
	// destination is the zero value for a new chat.
	destination archive.Destination
	// newestTooOld is the time of the last entry that retention_days leaves out.
	newestTooOld time.Time
	result       Result
}

// Import adds what is new in a file to the archive, and has a result for each chat. It needs no link and never connects.
// With an error, the results are those of the chats imported before it.
func (s *Service) Import(ctx context.Context, request Request) ([]Result, error) {
	return s.importFrom(ctx, sourceOf(request.Path), request)
}

// importReceived reads a file that somebody sent as a chat export only, since another source may speak for the owner.
func (s *Service) importReceived(ctx context.Context, request Request) (Result, error) {
	results, err := s.importFrom(ctx, chatfile.Source{}, request)
	if err != nil {
		return Result{}, err
	}
	return results[0], nil
}

func (s *Service) importFrom(ctx context.Context, from Source, request Request) (results []Result, err error) {
	rules, err := s.Gate.Policy(ctx)
	if err != nil {
		return nil, err
	}
	file, err := from.Open(ctx, request.Path, request.options(rules.Zone))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	chats := file.Chats()
	if len(chats) > 1 && (request.Name+request.Into+request.Me != "" || len(request.Senders) > 0) {
		return nil, refuse("the file has %d chats, and a name, a destination or a sender can be given only for one", len(chats))
	}
	keep := archive.WriteOptions{KeepDeleted: rules.KeepDeleted, KeptFrom: rules.KeptFrom(s.Now())}
	for i, chat := range chats {
		imp := &chatImport{Request: request, Service: s, rules: rules, keep: keep, source: from, index: i, attachments: map[string]media.StagedFile{}}
		imp.setChat(chat)
		if err := imp.run(ctx); err != nil {
			return results, err
		}
		results = append(results, imp.result)
	}
	return results, nil
}

func (r Request) options(zone *time.Location) source.Options {
	return source.Options{DateOrder: r.DateOrder, Zone: zone, Title: r.title, MaxUnpacked: r.maxUnpacked}
}

func (imp *chatImport) setChat(chat source.Chat) {
	imp.chat = chat
	imp.file = chat.Describe()
	imp.span = imp.spanOf(imp.file.Earliest, imp.file.Latest)
}

func (imp *chatImport) run(ctx context.Context) (err error) {
	if err := imp.checkAge(); err != nil {
		return err
	}
	if imp.from != "" {
		// Whoever exported it is not the owner, and its name must not pass for that of one of the owner's chats.
		imp.file.Owner = ""
		imp.Name = text.T(imp.rules.Language, "%s (received chat)", cmp.Or(imp.file.ChatName, imp.fallbackName()))
	}
	if imp.Me, err = findSender(imp.Me, imp.file.Senders, SpellOwnerName); err != nil {
		return err
	}
	// Two imports at once would each find the other's messages new.
	return locks.Hold(ctx, filepath.Join(string(imp.Profile), "import.lock"), func() error { return imp.runLocked(ctx) })
}

// spanOf runs from one entry through another, with the whole of its minute if the file gives no seconds.
func (imp *chatImport) spanOf(first, last time.Time) archive.Span {
	precision := time.Minute
	if imp.file.HasSeconds {
		precision = time.Second
	}
	return archive.Span{Start: first.Unix(), Stop: last.Add(precision).Unix()}
}

func (imp *chatImport) runLocked(ctx context.Context) (err error) {
	if imp.staging, err = media.NewStaging(imp.Profile); err != nil {
		return err
	}
	defer imp.staging.Close()
	if err := imp.Archive.FinishMoves(ctx, imp.keep); err != nil {
		return err
	}
	if err := imp.chooseDestination(ctx); err != nil {
		return err
	}
	err = imp.merge(ctx)
	for errors.Is(err, archive.ErrChatChanged) {
		err = imp.merge(ctx)
	}
	if err != nil {
		return err
	}
	if err := imp.Archive.SweepFiles(ctx, imp.Profile.RemoveMedia); err != nil {
		return err
	}
	return imp.report(ctx)
}

// merge compares the file with the destination as it is now, and stores the difference.
func (imp *chatImport) merge(ctx context.Context) error {
	overlap, err := openOverlap(ctx)
	if err != nil {
		return err
	}
	defer overlap.close()
	plan := archive.ImportPlan{
		Name: imp.chatName(), Group: imp.file.Group, ReceivedFrom: imp.from, Span: imp.span, Keep: imp.keep, Now: imp.Now(), OwnerGuessed: imp.Me == "",
	}
	var names *nameMap
	err = imp.Gate.ReadUnrestricted(ctx, func(r *archive.Reader) (err error) {
		if imp.destination.ID != "" {
			if imp.destination, err = r.Destination(imp.destination.ID); err != nil {
				return err
			}
			if err := imp.compare(ctx, r, overlap); err != nil {
				return err
			}
		}
		plan.Chat = imp.destination.Party
		plan.Baseline = r.Baseline(plan.Chat, imp.span)
		plan.Newest = imp.span.Stop >= imp.destination.Extent.Stop
		names, err = imp.identifySenders(r, overlap, plan.Newest)
		return err
	})
	if err != nil {
		return err
	}
	if err := overlap.pair(names); err != nil {
		return err
	}
	plan.Labels, plan.OwnerName = names.labels, names.ownerName
	return imp.store(ctx, plan, overlap)
}
