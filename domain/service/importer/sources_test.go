package importer_test

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"wamcp/domain"
	"wamcp/domain/service/importer"
	"wamcp/domain/service/importer/source"
)

// diary is an invented source: a JSON list of chats, with exact times and the content of attachments inline.
type diary []diaryChat

type diaryChat struct {
	Name  string
	Lines []diaryLine
}

type diaryLine struct {
	At                     time.Time
	From, Text, Attachment string
}

func (diary) Recognises(path string) bool { return filepath.Ext(path) == ".diary" }

func (diary) Open(_ context.Context, path string, _ source.Options) (source.File, error) {
	var d diary
	data, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(data, &d)
	}
	if err != nil {
		return nil, domain.Errorf(domain.InvalidRequest, "not a diary")
	}
	return d, nil
}

func (d diary) Chats() (chats []source.Chat) {
	for _, chat := range d {
		chats = append(chats, chat)
	}
	return chats
}

func (diary) Close() error { return nil }

func (c diaryChat) Describe() source.Summary {
	first, last := c.Lines[0].At, c.Lines[len(c.Lines)-1].At
	s := source.Summary{
		ChatName: c.Name, SHA256: fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, c))), HasSeconds: true, Owner: "Caio",
		Count: len(c.Lines), Earliest: first, Latest: last, From: first, Through: last,
	}
	for _, line := range c.Lines {
		s.Senders = countSender(s.Senders, line.From)
		s.HasAttachments = s.HasAttachments || line.Attachment != ""
	}
	return s
}

func (c diaryChat) Entries() iter.Seq2[source.Entry, error] {
	return func(yield func(source.Entry, error) bool) {
		for _, line := range c.Lines {
			e := source.Entry{SenderName: line.From, Attachment: line.Attachment}
			e.Incoming = domain.Incoming{Time: line.At, Type: domain.TextMessage, Text: line.Text}
			if line.Attachment != "" {
				e.Type, e.Details.Media = domain.DocumentMessage, &domain.Media{Name: "nota.txt", Mime: "text/plain"}
			}
			if !yield(e, nil) {
				return
			}
		}
	}
}

func (c diaryChat) OpenAttachment(name string) (io.ReadCloser, error) {
	if !slices.ContainsFunc(c.Lines, func(line diaryLine) bool { return line.Attachment == name }) {
		return nil, fs.ErrNotExist
	}
	return io.NopCloser(strings.NewReader(name)), nil
}

func countSender(senders []source.Sender, name string) []source.Sender {
	i := slices.IndexFunc(senders, func(s source.Sender) bool { return s.Name == name })
	if i < 0 {
		return append(senders, source.Sender{Name: name, Messages: 1})
	}
	senders[i].Messages++
	return senders
}

// TestASecondSourceIsImported changes the table, and so is not parallel.
func TestASecondSourceIsImported(t *testing.T) {
	table := *importer.Sources
	*importer.Sources = append([]importer.Source{diary{}}, table...)
	t.Cleanup(func() { *importer.Sources = table })

	r := newRig(t)
	content, err := json.Marshal(diary{
		{"Ana", []diaryLine{{at("10:00:07"), "Ana", "bom dia", ""}, {at("10:00:41"), "Caio", "segue", "três sacos de cimento"}}},
		{"Bia", []diaryLine{{at("10:00:09"), "Bia", "chegou?", ""}}},
	})
	r.ok(err)
	path := r.file("phone.diary", string(content))
	r.checkSource(diary{}, path)

	_, err = r.importer().Import(t.Context(), kindVoice{}, request{Path: path, Name: "Todos"})
	r.equal("one name for two chats is refused", domain.HasCode(err, domain.InvalidRequest), true)

	results, err := r.importer().Import(t.Context(), kindVoice{}, request{Path: path})
	r.ok(err)
	r.equal("chats", []string{results[0].Name, results[1].Name}, []string{"Ana", "Bia"})
	r.holds(results[0].ChatID, "Ana: bom dia", "me: [document] segue")
	r.holds(results[1].ChatID, "Bia: chegou?")
	document := r.messages(results[0].ChatID)[1]
	r.equal("the time", document.Time.Unix(), at("10:00:41").Unix())
	r.equal("the attachment", r.content(document.ID), "três sacos de cimento")

	again, err := r.in("UTC").importer().Import(t.Context(), kindVoice{}, request{Path: path})
	r.ok(err)
	for i, result := range again {
		r.equal("the chat, in another zone", result.ChatID, results[i].ChatID)
		r.counts(result, 0, results[i].Imported)
	}
	r.counts(r.add(android("11:00 Davi: oi"), request{}), 1, 0)
}

func TestEverySourceKeepsItsContract(t *testing.T) {
	samples, err := filepath.Glob("testdata/sources/*")
	newRig(t).ok(err)
	for _, s := range *importer.Sources {
		t.Run(fmt.Sprintf("%T", s), func(t *testing.T) {
			i := slices.IndexFunc(samples, s.Recognises)
			if i < 0 {
				t.Fatal("testdata/sources has no sample that reaches this source")
			}
			r := newRig(t)
			r.checkSource(s, samples[i])
			for _, isRepeat := range []bool{false, true} {
				results, err := r.importer().Import(t.Context(), kindVoice{}, request{Path: samples[i]})
				r.ok(err)
				r.equal("nothing is new", results[0].Imported == 0, isRepeat)
			}
			samples = slices.DeleteFunc(samples, s.Recognises)
		})
	}
}

// checkSource holds a source to what package source says of it.
func (r *rig) checkSource(s importer.Source, path string) {
	r.Helper()
	_, err := s.Open(r.Context(), r.file(filepath.Base(path), "nothing of the kind"), source.Options{})
	r.equal("a damaged file is refused", domain.HasCode(err, domain.InvalidRequest), true)

	file, err := s.Open(r.Context(), path, source.Options{Zone: time.UTC})
	r.ok(err)
	defer file.Close()
	r.equal("it has a chat", len(file.Chats()) > 0, true)
	hashes := map[string]bool{}
	for _, chat := range file.Chats() {
		summary := chat.Describe()
		r.equal("the chat has a hash of its own", len(summary.SHA256) == 2*sha256.Size && !hashes[summary.SHA256], true)
		hashes[summary.SHA256] = true
		r.equal("a second pass", r.checkEntries(chat), r.checkEntries(chat))
		_, err := chat.OpenAttachment("absent.pdf")
		r.equal("an absent attachment", errors.Is(err, fs.ErrNotExist), true)
	}
}

func (r *rig) checkEntries(chat source.Chat) (entries []source.Entry) {
	r.Helper()
	summary := chat.Describe()
	within := func(t time.Time) bool { return !t.Before(summary.Earliest) && !t.After(summary.Latest) }
	var senders []source.Sender
	hasAttachments := false
	for e, err := range chat.Entries() {
		r.ok(err)
		entries = append(entries, e)
		r.equal("an entry is between Earliest and Latest", within(e.Time), true)
		r.equal("an entry has a type", slices.Contains(domain.MessageTypes, e.Type), true)
		r.equal("an attachment has its Media", e.Attachment == "" || e.Details.Media != nil, true)
		hasAttachments = hasAttachments || e.Attachment != ""
		if e.SenderName != "" {
			senders = countSender(senders, e.SenderName)
		}
	}
	r.equal("Count", summary.Count, max(len(entries), 1))
	r.equal("Senders", summary.Senders, senders)
	r.equal("HasAttachments", summary.HasAttachments, hasAttachments)
	r.equal("From and Through are between Earliest and Latest", within(summary.From) && within(summary.Through), true)
	return entries
}
