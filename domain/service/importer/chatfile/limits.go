package chatfile

import "wamcp/domain"

// Input past one of these limits is refused with domain.TooLarge.
const (
	// MaxFileBytes limits a zip, media included.
	MaxFileBytes = 16 << 30
	// MaxTextBytes limits the chat's text, zipped or not.
	MaxTextBytes = 2 << 30
	// MaxZipEntries limits the files in a zip or in a folder.
	MaxZipEntries = 100_000
	// MaxExpansion limits how many times its own size a zip may unpack to.
	// It applies once the contents pass ExpansionAllowance.
	MaxExpansion = 200
	// ExpansionAllowance is the number of bytes that any zip may unpack to.
	ExpansionAllowance = 32 << 20
	// MaxLineBytes limits a line. The 65,536 characters that WhatsApp allows take a quarter of it at most.
	MaxLineBytes = 1 << 20
	// MaxMessageBytes limits all the lines of one entry.
	MaxMessageBytes = 1 << 20
	// MaxSenders limits the distinct names that label entries.
	MaxSenders = 20_000
)

const (
	exportHint  = "In WhatsApp, open the chat, choose Export chat, and import the .txt or .zip that it gives you."
	smallerHint = "Export the chat without media, or split its text into smaller files and import each."
)

func refuse(format string, args ...any) *domain.Error {
	return domain.Errorf(domain.InvalidRequest, format, args...)
}

func errTextTooLarge() error {
	return domain.Errorf(domain.TooLarge, "the chat's text is larger than the limit of %d GiB", MaxTextBytes>>30).WithHint(smallerHint)
}

func errTooManyFiles(listing string) error {
	return domain.Errorf(domain.TooLarge, "the %s lists too many files: the limit is %d", listing, MaxZipEntries).WithHint(smallerHint)
}
