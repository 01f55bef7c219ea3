package importer_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"wamcp/domain"
	"wamcp/domain/service/history"
	"wamcp/domain/service/importer"
	"wamcp/domain/store/archive"
	"wamcp/domain/store/profile"
	"wamcp/media"
	"wamcp/tests/stores"
)

// All names, numbers and messages in these tests are invented.

const zoneName = "America/Sao_Paulo"

// rig is a profile over real SQLite.
type rig struct {
	testing.TB
	*stores.Stores
}

func newRig(t testing.TB) *rig {
	p, err := profile.Open(t.TempDir(), "test")
	if err != nil {
		t.Fatal(err)
	}
	return open(t, p, zoneName)
}

func open(t testing.TB, p profile.Profile, zone string) *rig {
	now := time.Date(2026, 6, 1, 0, 0, 0, 0, time.UTC)
	return &rig{t, stores.Open(t, p, stores.Options{Timezone: zone, Now: func() time.Time { return now }})}
}

// in is the same profile under another --timezone.
func (r *rig) in(zone string) *rig { return open(r.TB, r.Profile, zone) }

func (r *rig) ok(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *rig) equal(what string, got, want any) {
	r.Helper()
	if !reflect.DeepEqual(got, want) {
		r.Fatalf("%s:\n got %+v\nwant %+v", what, got, want)
	}
}

// android is an export of 25 March 2026. Each line starts with its time: "10:00 Ana: oi".
func android(lines ...string) string {
	var text strings.Builder
	for _, line := range lines {
		clock, rest, _ := strings.Cut(line, " ")
		fmt.Fprintf(&text, "25/03/2026 %s - %s\n", clock, rest)
	}
	return text.String()
}

// ios is [android] with seconds.
func ios(lines ...string) string {
	var text strings.Builder
	for _, line := range lines {
		clock, rest, _ := strings.Cut(line, " ")
		fmt.Fprintf(&text, "[25/03/2026, %s] %s\r\n", clock, rest)
	}
	return text.String()
}

// at is a time on that day.
func at(clock string) time.Time {
	t, err := time.Parse(time.RFC3339, "2026-03-25T"+clock+"-03:00")
	if err != nil {
		panic(err)
	}
	return t
}

func titled(name string) string { return "Conversa do WhatsApp com " + name + ".txt" }

func (r *rig) file(name, content string) string {
	path := filepath.Join(r.TempDir(), name)
	r.ok(os.WriteFile(path, []byte(content), 0o600))
	return path
}

// zipped takes names and contents in turn, and does not compress them.
func (r *rig) zipped(files ...string) string {
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	for i := 0; i < len(files); i += 2 {
		w, err := archive.CreateHeader(&zip.FileHeader{Name: files[i]})
		r.ok(err)
		_, err = w.Write([]byte(files[i+1]))
		r.ok(err)
	}
	r.ok(archive.Close())
	return data.String()
}

type request = importer.Request

func (r *rig) run(req request) importer.Result {
	r.Helper()
	results, err := r.importer().Import(r.Context(), kindVoice{}, req)
	r.ok(err)
	r.equal("chats", len(results), 1)
	return results[0]
}

// add imports text under a name that says nothing.
func (r *rig) add(text string, req request) importer.Result {
	r.Helper()
	req.Path = r.file("export.txt", text)
	return r.run(req)
}

// refuses expects an error that has words in its message, hint or remedies, and that nothing changed.
func (r *rig) refuses(text string, req request, words ...string) {
	r.Helper()
	before := r.state()
	req.Path = r.file("export.txt", text)
	_, err := r.importer().Import(r.Context(), kindVoice{}, req)
	if err == nil {
		r.Fatal("the file was not refused")
	}
	known := domain.AsError(err)
	for _, word := range words {
		if known.Code == domain.Internal || !strings.Contains(fmt.Sprint(known.Message, known.Advice), word) {
			r.Fatalf("want %q in %+v", word, *known)
		}
	}
	r.equal("the profile after a refusal", r.state(), before)
}

func (r *rig) state() string {
	return fmt.Sprint(read(r, func(a *archive.Reader) (domain.Totals, error) { return a.Totals(), nil }), r.mediaFolders())
}

func (r *rig) mediaFolders() int {
	folders, err := os.ReadDir(r.Profile.Media())
	r.ok(err)
	return len(folders)
}

func (r *rig) counts(result importer.Result, imported, duplicates int) {
	r.Helper()
	r.equal("imported and duplicates", [2]int{result.Imported, result.Duplicates}, [2]int{imported, duplicates})
}

func (r *rig) warns(result importer.Result, words string) {
	r.Helper()
	if !strings.Contains(fmt.Sprint(result.Warnings), words) {
		r.Fatalf("want a warning with %q, got %q", words, result.Warnings)
	}
}

func read[T any](r *rig, query func(*archive.Reader) (T, error)) (value T) {
	r.Helper()
	r.ok(r.Gate.Read(r.Context(), func(a *archive.Reader) (err error) {
		value, err = query(a)
		return err
	}))
	return value
}

func (r *rig) find(filter archive.Filter) (all []domain.Message) {
	r.Helper()
	filter.OldestFirst, filter.Limit = true, 1<<20
	for _, m := range read(r, func(a *archive.Reader) (archive.Page, error) { return a.Messages(filter) }).Messages {
		all = append(all, m.Item)
	}
	return all
}

func (r *rig) messages(chat domain.ChatID) []domain.Message {
	r.Helper()
	all := r.find(archive.Filter{Chat: chat})
	info := read(r, func(a *archive.Reader) (domain.ChatInfo, error) { return a.ChatInfo(chat) })
	r.equal("the chat's count", info.Messages, len(all))
	if len(all) > 0 {
		r.equal("the chat's newest", info.Newest, all[len(all)-1].Time)
	}
	return all
}

// holds expects a chat's messages as "Sender: text", with "me" for the owner and [type] for other than text.
func (r *rig) holds(chat domain.ChatID, want ...string) {
	r.Helper()
	var got []string
	for _, m := range r.messages(chat) {
		if m.FromMe {
			m.Sender = "me"
		}
		if m.Deleted {
			m.Type = "deleted"
		}
		if m.Type != domain.TextMessage {
			m.Text = strings.TrimSpace("[" + string(m.Type) + "] " + m.Text)
		}
		got = append(got, m.Sender+": "+m.Text)
	}
	r.equal("messages", strings.Join(got, " | "), strings.Join(want, " | "))
}

func (r *rig) coverage(chat domain.ChatID, from, to string) domain.Coverage {
	return read(r, func(a *archive.Reader) (domain.Coverage, error) {
		return history.Coverage(a, chat, domain.Period{From: at(from), To: at(to)}, history.Moment{Now: r.Now()})
	})
}

func (r *rig) content(id domain.MessageID) string {
	r.Helper()
	file, err := media.NewLibrary(media.Config{Profile: r.Profile, Gate: r.Gate}).Get(r.Context(), id)
	r.ok(err)
	data, err := os.ReadFile(file.Path)
	r.ok(err)
	return string(data)
}

func (r *rig) importer() *importer.Service {
	return &importer.Service{Profile: r.Profile, Archive: r.Archive, Gate: r.Gate, Now: r.Now}
}

// kindVoice words a remedy as its kind.
type kindVoice struct{}

func (kindVoice) Say(advice domain.Advice) string { return string(advice.Remedies[0].Kind) }
