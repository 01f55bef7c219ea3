package archive_test

import (
	"fmt"
	"slices"
	"testing"

	"wamcp/domain"
	"wamcp/domain/store/archive"
)

const week = 7 * 24 * 60 * 60

func TestOnlyThePhoneAndChannelsChangeOldMessages(t *testing.T) {
	const channel domain.Address = "120363000000000009@newsletter"
	original := says(ana, ana, 0, "um")
	change := func(target domain.Incoming, kind domain.ChangeKind, second int, value string) domain.Batch {
		return domain.Batch{Changes: []domain.Change{{Target: target.Key, Kind: kind, Actor: target.Sender, At: at(second), Value: value}}}
	}
	edited, deleted := original, original
	edited.Text, edited.Edited = "dois", true
	deleted.Text, deleted.Deleted = "", true
	// A sender can use an old message's ID again, and wrap the new one as edited.
	reused := original
	reused.Text, reused.Time = "zero", at(week)
	wrapped := reused
	wrapped.Edited, wrapped.EditedAt = true, at(week)
	viewOnce := original
	viewOnce.Text, viewOnce.Details.ViewOnce = "", true
	post := says(channel, channel, 0, "um")

	for name, test := range map[string]struct {
		first  domain.Incoming
		events []domain.Batch
		want   string
	}{
		"another edit in history":     {original, []domain.Batch{change(original, domain.ChangeEdit, week, "três"), past(edited)}, `"dois" [um dois] [edit:três]`},
		"a deletion in history":       {original, []domain.Batch{change(original, domain.ChangeEdit, week, "dois"), past(deleted)}, `"" [] []`},
		"a message wrapped as edited": {original, []domain.Batch{live(wrapped)}, `"um" [] [edit:zero]`},
		"another first wording":       {original, []domain.Batch{change(original, domain.ChangeEdit, 1, "dois"), live(reused)}, `"dois" [um dois] []`},
		"a bot's chunk":               {original, []domain.Batch{change(original, domain.ChangeStream, week, "dois")}, `"um" [] [edit:dois]`},
		"a view-once caption":         {viewOnce, []domain.Batch{change(original, domain.ChangeEdit, week, "dois")}, `"" [] [edit:]`},
		"a channel's post":            {post, []domain.Batch{change(post, domain.ChangeEdit, week, "dois")}, `"dois" [um dois] []`},
	} {
		t.Run(name, func(t *testing.T) {
			for range 2 {
				f := open(t)
				f.apply(live(test.first))
				f.apply(test.events...)
				if got := f.versions(); got != test.want {
					t.Errorf("got %s, want %s", got, test.want)
				}
				slices.Reverse(test.events)
			}
		})
	}
}

func TestHistoryDoesNotApplyAChangeThatCameLate(t *testing.T) {
	original := says(ana, ana, 0, "um")
	edited, deleted := original, original
	edited.Text, edited.Edited = "dois", true
	deleted.Text, deleted.Deleted = "", true
	edit := domain.Change{Target: original.Key, Kind: domain.ChangeEdit, Actor: ana, At: at(week), Value: "dois"}
	revoke := domain.Change{Target: original.Key, Kind: domain.ChangeRevoke, Actor: ana, At: at(week)}
	for name, test := range map[string]struct {
		stored  []domain.Incoming
		late    domain.Change
		history domain.Incoming
		want    string
	}{
		"an edit":                     {[]domain.Incoming{original}, edit, edited, `"um" [] [edit:dois]`},
		"a deletion":                  {[]domain.Incoming{original}, revoke, deleted, `"um" [] [revoke:]`},
		"an edit with no original":    {nil, edit, edited, `"dois" [dois] [edit:dois]`},
		"a deletion with no original": {nil, revoke, deleted, `"" [] [revoke:]`},
	} {
		t.Run(name, func(t *testing.T) {
			f := open(t)
			f.apply(past(test.stored...), domain.Batch{Changes: []domain.Change{test.late}}, past(test.history))
			if got := f.versions(); got != test.want {
				t.Errorf("got %s, want %s", got, test.want)
			}
		})
	}
}

// versions gives the text, the revisions and the attempts of the archive's first message.
func (f fixture) versions() string {
	id := f.messages(archive.Filter{})[0].ID
	var record domain.FullMessage
	f.read(func(r *archive.Reader) (err error) {
		record, err = r.FullMessage(id)
		return err
	})
	var revisions, attempts []string
	for _, revision := range record.Revisions {
		revisions = append(revisions, revision.Text)
	}
	for _, attempt := range record.Attempts {
		attempts = append(attempts, string(attempt.Kind)+":"+attempt.Text)
	}
	return fmt.Sprintf("%q %v %v", record.Text, revisions, attempts)
}
