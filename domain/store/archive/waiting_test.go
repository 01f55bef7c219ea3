package archive_test

import (
	"fmt"
	"testing"
	"time"

	"wamcp/domain"
	"wamcp/domain/store/archive"
)

func (f fixture) waits(now time.Time) (list archive.WaitingList) {
	f.Helper()
	f.read(func(r *archive.Reader) error {
		list = r.Waits(archive.ChatFilter{View: archive.AwaitingReply, Limit: 10, Now: now})
		return nil
	})
	return list
}

func TestADismissalOutlastsAMergeAndEndsAtItsTimeOrAnEdit(t *testing.T) {
	f := open(t)
	f.apply(live(says(ana, ana, 1, "Tem bolo?"), says(anaLID, anaLID, 2, "E torta?")))
	_, err := f.Dismiss(t.Context(), archive.Unrestricted, f.waits(at(3)).Chats[0].Item.ID, at(100), at(3))
	f.ok(err)
	f.apply(alias(ana, anaLID))
	check := func(when string, now time.Time, listed int) {
		if list := f.waits(now); len(list.Chats) != listed || list.Dismissed != 1-listed {
			t.Errorf("%s: %d listed and %d dismissed", when, len(list.Chats), list.Dismissed)
		}
	}
	check("after the merge", at(99), 0)
	check("at its time", at(100), 1)
	edit := domain.Change{Target: domain.Key{Chat: ana, Sender: ana, ID: "E torta?"}, Kind: domain.ChangeEdit, Actor: ana, At: at(10), Value: "URGENTE"}
	f.apply(domain.Batch{Changes: []domain.Change{edit}})
	check("after an edit", at(11), 1)
}

func TestLongWaitsAreCountedOrSayThatTheyAreCut(t *testing.T) {
	f := open(t)
	var batch domain.Batch
	for i := range 300 {
		mention, thanks := says(group, bia, i, fmt.Sprint("pergunta ", i)), says(bia, bia, i, fmt.Sprint(i))
		mention.ToMe = true
		if i > 0 {
			thanks.Text = "obrigada"
		}
		batch.Messages = append(batch.Messages, says(ana, ana, i, fmt.Sprint("oferta ", i)), mention, thanks)
	}
	f.apply(batch)
	var got []string
	for _, chat := range f.waits(noon).Chats {
		waiting := chat.Item.Waiting
		got = append(got, fmt.Sprint(waiting.Messages, waiting.Since.Sub(noon), waiting.AtLeast))
	}
	if want := "[20 4m40s true 300 0s false 100 0s false]"; fmt.Sprint(got) != want {
		t.Errorf("got %v, want %s", got, want)
	}
}

func TestAPlaceholderWaitsAndAVoiceNoteIsJudgedByItsTranscript(t *testing.T) {
	f := open(t)
	voice, placeholder := says(ana, ana, 1, ""), says(bia, bia, 2, "")
	voice.ID, voice.Type, voice.Details.Media = "voice", domain.AudioMessage, &domain.Media{Voice: true}
	voice.File = &domain.File{SHA256: make([]byte, 32)}
	placeholder.ID, placeholder.Missing = "placeholder", true
	f.apply(live(voice, placeholder))
	if list := f.waits(noon); len(list.Chats) != 2 {
		t.Errorf("%d wait before the transcript", len(list.Chats))
	}
	f.ok(f.KeepReading(t.Context(), voice.File.SHA256, domain.Reading{Text: "Tá bom, muito obrigada. Beijo."}))
	if list := f.waits(noon); len(list.Chats) != 1 || list.SetAside != 1 {
		t.Errorf("%d wait after it, and %d are set aside", len(list.Chats), list.SetAside)
	}
}

func TestTheEndOfAPeriodHoldsNoMoreThanItsBound(t *testing.T) {
	f := open(t)
	f.apply(live(says(ana, ana, 1, "a"), says(bia, bia, 2, "b"), says(ana, ana, 3, "c")))
	f.read(func(r *archive.Reader) error {
		if end := r.EndOf(domain.Period{}, 2); !end.From.Equal(at(2)) || r.StatsAcrossChats(end).Messages != 2 {
			t.Errorf("the end is %v", end)
		}
		if end := r.EndOf(domain.Period{}, 3); !end.IsZero() {
			t.Errorf("a period within the bound became %v", end)
		}
		return nil
	})
}
