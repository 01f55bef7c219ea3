package domain

// ReadingEdition goes up when the readers are mended in a way that changes the text of files already read.
const ReadingEdition = 1

// Reading is what a machine made of a file. The archive keeps it under the file's hash.
type Reading struct {
	Text      string `json:"-"`
	Processor string `json:"processor"`
	// Language is the one that was asked for, or "auto". It is "" if the text was read and not recognised.
	Language string `json:"language,omitempty"`
	// Note says what the text lacks, or where the file was sent.
	Note string `json:"note,omitempty"`
	// Scans lists the pages of a PDF that are only pictures, and whose text is not in Text.
	Scans []int `json:"scans,omitempty"`
	// Edition is the [ReadingEdition] of the release that read the file.
	Edition int `json:"edition,omitempty"`
}
