package importer

import (
	"context"
	"slices"
	"strings"
	"time"

	"wamcp/domain"
	"wamcp/domain/service/importer/source"
	"wamcp/domain/text"
)

const (
	// exampleLength is in characters.
	exampleLength = 80
	// exampleEntries is how far into a file examples are sought.
	exampleEntries = 20_000
)

// Preview is what a file shows of itself, for a person who must say what it does not.
type Preview struct {
	// ChatName is empty if the file does not tell.
	ChatName string
	Entries  int
	// Writers has those who wrote most first.
	Writers []Writer
	// LikelyOwner is the writer who seems to have exported the file, if any does.
	LikelyOwner string
	// Datings has one element or, if nothing in the file settles the order of day and month, one for each order.
	Datings []Dating
}

// Writer is a sender, with the start of something that they wrote.
type Writer struct {
	source.Sender
	Example string
}

// Dating is the time that a file spans when its dates are read in one order.
type Dating struct {
	Order         source.DateOrder
	From, Through time.Time
}

// Preview checks a file as [Service.Import] does, and describes its first chat. It changes nothing.
func (s *Service) Preview(ctx context.Context, voice Voice, request Request) (Preview, error) {
	_, opts, err := s.prepare(ctx, voice, request)
	if err != nil {
		return Preview{}, err
	}
	preview, err := previewWith(ctx, request, opts)
	if QuestionOf(err).Topic != AboutDateOrder {
		return preview, err
	}
	opts.DateOrder = source.DayFirst
	if preview, err = previewWith(ctx, request, opts); err != nil {
		return preview, err
	}
	opts.DateOrder = source.MonthFirst
	other, err := previewWith(ctx, request, opts)
	preview.Datings = append(preview.Datings, other.Datings...)
	return preview, err
}

func previewWith(ctx context.Context, request Request, opts source.Options) (Preview, error) {
	file, err := sourceOf(request).Open(ctx, request.Path, opts)
	if err != nil {
		return Preview{}, err
	}
	defer file.Close()
	chat := file.Chats()[0]
	summary := chat.Describe()
	preview := Preview{
		ChatName: summary.ChatName, Entries: summary.Count, LikelyOwner: likelyOwner(summary),
		Datings: []Dating{{summary.DateOrder, summary.From, summary.Through}},
	}
	examples, err := examplesOf(chat, len(summary.Senders))
	for _, sender := range summary.Senders {
		preview.Writers = append(preview.Writers, Writer{sender, examples[sender.Name]})
	}
	slices.SortStableFunc(preview.Writers, func(a, b Writer) int { return b.Messages - a.Messages })
	return preview, err
}

// likelyOwner goes by the file's own mark, or else by the name of a direct chat, which is the other person's.
func likelyOwner(file source.Summary) string {
	other := slices.IndexFunc(file.Senders, func(s source.Sender) bool { return s.Name == file.ChatName })
	if file.Owner == "" && !file.Group && len(file.Senders) == 2 && other >= 0 {
		return file.Senders[1-other].Name
	}
	return file.Owner
}

// examplesOf returns the first text of each sender, by name.
func examplesOf(chat source.Chat, senders int) (map[string]string, error) {
	examples := map[string]string{}
	seen := 0
	for entry, err := range chat.Entries() {
		seen++
		if err != nil || seen > exampleEntries || len(examples) == senders {
			return examples, err
		}
		if entry.Type == domain.TextMessage && entry.SenderName != "" && examples[entry.SenderName] == "" {
			examples[entry.SenderName] = strings.Clone(text.Excerpt(entry.Text, exampleLength))
		}
	}
	return examples, nil
}
