package archive_test

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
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
	if want := "[10 4m50s true 300 0s false 100 0s false]"; fmt.Sprint(got) != want {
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
		if end := r.EndOf(domain.Period{}, 2); !end.From.Equal(at(2)) || r.StatsAcrossChats(end, 2).Messages != 2 {
			t.Errorf("the end is %v", end)
		}
		if end := r.EndOf(domain.Period{}, 3); !end.IsZero() {
			t.Errorf("a period within the bound became %v", end)
		}
		return nil
	})
}

// A page is made without reading every chat to the start of its wait, and must come out as if it were.
func TestPagesOfWaitsMakeUpTheWholeList(t *testing.T) {
	f := open(t)
	random := rand.New(rand.NewPCG(1, 2))
	texts := []string{"Tem bolo?", "obrigada", "ok", "bom dia", "Me manda o extrato", "Chega às três"}
	var batch domain.Batch
	for i := range 600 {
		n := random.IntN(60)
		chat := domain.PhoneAddress(fmt.Sprint(5511900200000 + n))
		m := says(chat, chat, i, fmt.Sprint(i))
		if m.FromMe = random.IntN(3) == 0; n%4 == 0 {
			m.Chat, m.ToMe = domain.Address(fmt.Sprintf("1203630002%08d@g.us", n)), !m.FromMe && random.IntN(2) == 0
		}
		m.Text = texts[random.IntN(len(texts))]
		batch.Messages = append(batch.Messages, m)
	}
	f.apply(batch)
	f.read(func(r *archive.Reader) error {
		for _, filter := range []archive.ChatFilter{
			{View: archive.AwaitingReply}, {View: archive.AwaitingReply, OldestFirst: true}, {View: archive.AwaitingReply, OldestFirst: true, All: true},
			{View: archive.AwaitingThem}, {View: archive.AwaitingThem, OldestFirst: true},
		} {
			filter.Limit = 100
			whole := r.Waits(filter)
			filter.Limit = 3
			for want := range slices.Chunk(whole.Chats, filter.Limit) {
				if page := r.Waits(filter); !reflect.DeepEqual(page.Chats, want) || page.SetAside != whole.SetAside {
					t.Errorf("%+v: a page of %d with %d set aside differs from the whole list", filter, len(page.Chats), page.SetAside)
				}
				filter.After = want[len(want)-1].Position
			}
			if len(whole.Chats) <= filter.Limit {
				t.Errorf("%+v: only %d chats", filter, len(whole.Chats))
			}
		}
		return nil
	})
}

func TestALongChatSaysFromWhenItIsTimed(t *testing.T) {
	f := open(t)
	var batch domain.Batch
	for i := range 10 {
		m := says(ana, ana, i, fmt.Sprint("pergunta ", i))
		m.FromMe = i%2 == 1
		batch.Messages = append(batch.Messages, m)
	}
	f.apply(batch)
	f.read(func(r *archive.Reader) error {
		if stats := r.StatsAcrossChats(domain.Period{}, 4); stats.Messages != 10 || stats.MyResponse.Responses != 2 || !stats.ResponsesFrom.Equal(at(5)) {
			t.Errorf("got %+v", stats)
		}
		return nil
	})
}
