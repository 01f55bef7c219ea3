package importer_test

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"wamcp/domain"
	"wamcp/domain/dedup"
	"wamcp/domain/service/importer/chatfile"
	"wamcp/domain/service/importer/source"
	"wamcp/domain/store/archive"
	"wamcp/tests/stores"
)

// misreading is what earlier releases stored for an export. testdata/misread has some, each beside its invented export.
type misreading struct {
	Name    string
	Group   bool
	Entries []archive.Imported
}

// withFiles zips an export with the attachments that it names. Each holds its own name.
func (r *rig) withFiles(text string) string {
	files := []string{"_chat.txt", text}
	for _, name := range []string{"Rechnung.pdf", "00000001-a.jpg"} {
		if strings.Contains(text, name) {
			files = append(files, name, name)
		}
	}
	return r.zipped(files...)
}

// storeMisread stores an export as it was misread. Its times were always read rightly.
func (r *rig) storeMisread(export string, read misreading) domain.ChatID {
	zone, err := time.LoadLocation(zoneName)
	r.ok(err)
	file, err := chatfile.Source{}.Open(r.Context(), r.file("export.zip", export), source.Options{Zone: zone})
	r.ok(err)
	defer file.Close()
	chat := file.Chats()[0]
	summary := chat.Describe()
	plan := archive.ImportPlan{
		Name: read.Name, Group: read.Group, Now: r.Now(), Span: archive.Span{Start: summary.From.Unix(), Stop: summary.Through.Unix() + 1},
	}
	i := 0
	for entry, err := range chat.Entries() {
		r.ok(err)
		e := &read.Entries[i]
		e.Time = entry.Time
		if media := e.Details.Media; media != nil && !media.Omitted {
			e.File = &domain.File{SHA256: new(sha256.Sum256([]byte(entry.Attachment)))[:]}
		}
		if e.Label != "" && !slices.ContainsFunc(plan.Labels, func(l archive.Label) bool { return l.Name == e.Label }) {
			plan.Labels = append(plan.Labels, archive.Label{Name: e.Label, Person: dedup.Party(-1 - len(plan.Labels))})
		}
		i++
	}
	writer := r.Archive.Import(plan)
	_, err = writer.Add(r.Context(), read.Entries)
	r.ok(err)
	id, err := writer.Finish(r.Context(), summary.SHA256, zoneName, plan.Span)
	r.ok(err)
	return id
}

// appearance is all that a reader sees of a chat, without its IDs.
func (r *rig) appearance(chat domain.ChatID) (lines []string) {
	info := read(r, func(a *archive.Reader) (archive.Destination, error) { return a.Destination(chat) })
	for _, person := range read(r, func(a *archive.Reader) ([]domain.Participant, error) { return a.Participants(chat) }) {
		lines = append(lines, person.Name)
	}
	slices.Sort(lines)
	lines = append(lines, info.Name, string(info.Kind))
	for _, m := range r.messages(chat) {
		if m.Media != nil && !m.Media.Omitted {
			lines = append(lines, r.content(m.ID))
		}
		m.ID, m.ChatID, m.SenderID = "", "", ""
		data, err := json.Marshal(m)
		r.ok(err)
		lines = append(lines, string(data))
	}
	for _, word := range []string{"privacy", "admin", "Cafe", "timetable", "pages", "Datei", "Rechnung", "Cancelled", "Centro", "Paulo"} {
		lines = append(lines, fmt.Sprint(word, len(r.find(archive.Filter{Query: word}))))
	}
	return lines
}

func (r *rig) ids(chat domain.ChatID) (ids []domain.MessageID) {
	for _, m := range r.messages(chat) {
		ids = append(ids, m.ID)
	}
	return ids
}

func TestImportingAgainMendsWhatAnEarlierReleaseMisread(t *testing.T) {
	for name, more := range map[string]string{
		"direct": ios("11:00:00 Omar: later"), "group": ios("11:00:00 Ivo: depois"), "android": android("11:00 Caio: depois"), "shop": android("11:00 Caio: depois"),
	} {
		for added, more := range []string{"", more} {
			t.Run(fmt.Sprint(name, added), func(t *testing.T) {
				r, fresh := newRig(t), newRig(t)
				text, err := os.ReadFile(filepath.Join("testdata", "misread", name+".txt"))
				r.ok(err)
				recorded, err := os.ReadFile(filepath.Join("testdata", "misread", name+".json"))
				r.ok(err)
				var earlier misreading
				r.ok(json.Unmarshal(recorded, &earlier))
				chat := r.storeMisread(r.withFiles(string(text)), earlier)
				ids := r.ids(chat)

				export := r.withFiles(string(text) + more)
				r.counts(r.add(export, request{}), added, len(ids))
				r.equal("IDs", r.ids(chat)[:len(ids)], ids)
				want := fresh.appearance(fresh.add(export, request{}).ChatID)
				r.equal("the chat", strings.Join(r.appearance(chat), "\n"), strings.Join(want, "\n"))
				again := r.add(export, request{})
				r.equal("imported and updated once more", again.Imported+again.Updated, 0)
			})
		}
	}
}

func TestACrowdedMinuteIsMendedToo(t *testing.T) {
	r := newRig(t)
	var lines []string
	earlier := misreading{Name: "Dr"}
	for i := range 400 {
		lines = append(lines, fmt.Sprint("10:00 Dr: Paulo: ", i))
		earlier.Entries = append(earlier.Entries, archive.Imported{Label: "Dr", Incoming: domain.Incoming{Type: domain.TextMessage, Text: fmt.Sprint("Paulo: ", i)}})
	}
	r.storeMisread(android(lines...), earlier)
	result := r.add(android(lines...), request{})
	r.counts(result, 0, 400)
	r.equal("updated", result.Updated, 400)
}

func TestALongerExportCorrectsAGuessedName(t *testing.T) {
	r := newRig(t)
	lines := []string{"10:00 Ana: Tarefa: varrer", "10:01 Caio: feito", "10:02 Ana: Tarefa: lavar"}
	first := r.add(android(lines...), request{})
	r.warns(first, `"Ana: Tarefa"`)
	later := r.Now().Add(time.Hour)
	r.Stores = stores.Open(t, r.Profile, stores.Options{Timezone: zoneName, Now: func() time.Time { return later }})
	r.counts(r.add(android(append(lines, "10:03 Ana: obrigada")...), request{}), 1, 3)
	r.holds(first.ChatID, "Ana: Tarefa: varrer", "Caio: feito", "Ana: Tarefa: lavar", "Ana: obrigada")
	r.equal("sender", r.messages(first.ChatID)[0].Sender, "Ana")
}

func TestACopyWithoutMarksUndoesNothing(t *testing.T) {
	r := newRig(t)
	text := ios("10:00:00 Ana: oi", "10:00:10 Caio: olá", "10:01:00 Ana: \u200eCall failed, \u200eTry again")
	chat := r.add(text, request{}).ChatID
	r.counts(r.add(strings.ReplaceAll(text, "\u200e", ""), request{}), 0, 3)
	r.holds(chat, "Ana: oi", "Caio: olá", "Ana: [call] Call failed, Try again")
}

func TestAMessageThatWasWaitedForTakesItsPlace(t *testing.T) {
	r := newRig(t)
	waiting := android("10:00 Ana: oi", "10:01 Caio: olá", "10:02 Ana: Aguardando mensagem. Essa ação pode levar alguns instantes.", "10:03 Caio: ?")
	chat := r.add(waiting, request{}).ChatID
	ids := r.ids(chat)
	r.equal("complete", r.coverage(chat, "10:00:00", "10:04:00").Complete, false)
	asked, err := archive.Inspect(r.Context(), r.Archive, func(b archive.Bookkeeping) []domain.Key { return b.Placeholders(at("00:00:00"), 9) })
	r.ok(err)
	r.equal("placeholders to ask WhatsApp for", len(asked), 0)

	r.counts(r.add(android("10:00 Ana: oi", "10:01 Caio: olá", "10:02 Ana: chegou", "10:03 Caio: ?"), request{}), 0, 4)
	r.counts(r.add(waiting, request{}), 0, 4)
	r.holds(chat, "Ana: oi", "Caio: olá", "Ana: chegou", "Caio: ?")
	r.equal("IDs", r.ids(chat), ids)
	r.equal("complete", r.coverage(chat, "10:00:00", "10:04:00").Complete, true)
}

func TestPlaceholdersDoNotSetTwoExportsApart(t *testing.T) {
	const placeholder = "Aguardando esta mensagem"
	arrived := android("10:00 Ana: oi", "10:01 Caio: olá", "10:02 Ana: um", "10:03 Ana: dois", "10:04 Ana: três", "10:05 Caio: ?")
	waiting := strings.NewReplacer("um", placeholder, "dois", placeholder, "três", placeholder).Replace(arrived)
	for _, files := range [][2]string{{waiting, arrived}, {arrived, waiting}} {
		r := newRig(t)
		chat := r.add(files[0], request{}).ChatID
		r.counts(r.add(files[1], request{}), 0, 6)
		r.holds(chat, "Ana: oi", "Caio: olá", "Ana: um", "Ana: dois", "Ana: três", "Caio: ?")
	}
}

func TestARenamedEventIsNotDoubled(t *testing.T) {
	r := newRig(t)
	first := android("10:00 Ana: oi", "10:01 Caio: olá", "10:02 Ana: tudo bem", "10:03 Ana: EVENT: Festa\nEvent Start time: 1753016400000")
	chat := r.add(first, request{}).ChatID
	r.counts(r.add(strings.Replace(first, "Festa", "Arraial", 1)+android("10:03 Ana: EVENT: Bingo\nEvent Start time: 1753026400000", "10:04 Caio: vou"), request{}), 2, 4)
	r.counts(r.add(first, request{}), 0, 4)
	r.holds(chat, "Ana: oi", "Caio: olá", "Ana: tudo bem", "Ana: [event] Arraial", "Ana: [event] Bingo", "Caio: vou")
}

func TestALongerExportFindsAChatWhoseOtherSideWasTakenForNotices(t *testing.T) {
	r := newRig(t)
	const once = "You received a view once message. For added privacy, you can only open it on your phone."
	lines := []string{"10:00:00 Omar: send it", "10:01:00 Tess: \u200e" + once, "10:02:00 Omar: nice"}
	chat := r.storeMisread(ios(lines...), misreading{Name: "Omar", Group: true, Entries: []archive.Imported{
		{Label: "Omar", Incoming: domain.Incoming{Type: domain.TextMessage, Text: "send it"}},
		{Incoming: domain.Incoming{Type: domain.SystemMessage, Text: once}},
		{Label: "Omar", Incoming: domain.Incoming{Type: domain.TextMessage, Text: "nice"}},
	}})
	r.counts(r.add(ios(append(lines, "10:03:00 Tess: thanks")...), request{}), 1, 3)
	r.holds(chat, "Omar: send it", "Tess: [unsupported]", "Omar: nice", "Tess: thanks")
}
