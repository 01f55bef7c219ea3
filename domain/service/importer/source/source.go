// Package source has the types in which every kind of file gives its chats to the importer.
package source

import (
	"io"
	"iter"
	"strings"
	"time"

	"wamcp/domain"
)

// Options supply what a file may not state. A kind of file that states it ignores the option.
type Options struct {
	// DateOrder overrides every kind of evidence but the digits. If empty, the file decides.
	DateOrder DateOrder
	// DateOrderName is what the user knows that option as.
	DateOrderName string
	// Zone is the time zone of the phone when it exported. If nil, it is the system's.
	Zone *time.Location
	// Title is the name that the file had, if its path has another.
	Title string
	// MaxUnpacked, if not 0, limits the bytes that a compressed file may unpack to.
	MaxUnpacked int64
	// StatedNames are senders that the user has named, and KnownNames the names with ": " that the archive has.
	// Both help to tell where a name ends.
	StatedNames, KnownNames []string
}

// DateOrder is the order of the three numbers of a date.
type DateOrder string

// The orders in which phones write dates.
const (
	DayFirst   DateOrder = "dmy"
	MonthFirst DateOrder = "mdy"
	YearFirst  DateOrder = "ymd"
)

// File is an open file, which has been checked for every fault that would refuse it.
type File interface {
	// Chats has at least one chat, and the same order each time that the file is opened.
	Chats() []Chat
	io.Closer
}

// Chat is one chat of a file.
type Chat interface {
	Describe() Summary
	// Entries streams the entries in the file's order. It is ranged several times, and must give the same each time.
	Entries() iter.Seq2[Entry, error]
	// OpenAttachment opens the file that an Entry names. The error matches fs.ErrNotExist if there is none.
	OpenAttachment(name string) (io.ReadCloser, error)
}

// Summary is what is known of a chat before its entries are streamed.
type Summary struct {
	// ChatName is empty if the file does not tell.
	ChatName string
	// SHA256, in hex, is how a repeated import is recognised. It must differ between the chats of one file.
	SHA256 string

	// DateOrder is empty unless dates are written out. DateEvidence says what settled it, as a clause that can follow "because".
	DateOrder    DateOrder
	DateEvidence string
	// HasSeconds is false where times are given to the minute.
	HasSeconds bool

	// Count is the number of entries, notices included. It is at least 1.
	Count int
	// Earliest and Latest are the extremes of their times.
	Earliest, Latest time.Time
	// From and Through bound the time for which the file has every message. Entries far out of place lie outside it.
	From, Through time.Time
	// HasAttachments is set if any entry has an Attachment.
	HasAttachments bool

	// Senders is in order of first appearance.
	Senders []Sender
	// Owner is the sender whom the file marks as the one who exported it, if any.
	Owner string
	Group bool
	// Warnings tell of whatever in the file may have been misread.
	Warnings []string
}

// Sender is a name that wrote in the chat.
type Sender struct {
	Name     string
	Messages int
}

// Entry is a message or a notice. Its strings have been through [domain.Plain].
type Entry struct {
	// Incoming is as WhatsApp would give it, as far as the file tells. The importer matches by content, and does not read Key.
	domain.Incoming
	// SenderName is one of [Summary.Senders], or empty for a notice.
	SenderName string
	// Attachment is the name to give to OpenAttachment. Details.Media is set with it.
	Attachment string
	// Verbatim lets an entry find a copy of itself that was read differently. It is empty where a file can be read in only one way.
	Verbatim Verbatim
}

// Verbatim is an entry as the file has it, with WhatsApp's words taken for text.
type Verbatim struct{ Label, Body string }

// Head is the part of a name before ": ", which is what remains of it if the rest is taken for text.
func Head(name string) string {
	head, _, _ := strings.Cut(name, ": ")
	return head
}
