package wording

// Labels are the fixed headings and sentences of an export.
type Labels struct {
	Title, Summary, Unnamed                      string
	Chat, Period, Timezone, CapturedAt, Messages string
	StopReason, SyncedAt, Covered, Gaps, Imports string
	Participants, NoNumber, Continued            string
	PerHour, PerDay, PerMonth, PerYear, Peak     string
	Volume, Originals, Transcripts, Account      string
	Members, SeeList, PreviousVolume, NextVolume string
	// AttachedJSON tells the reader of a PDF what it holds besides its pages.
	AttachedJSON string
	// Origin says how the copy was made.
	Origin string
	// ChosenNames explains the mark before a name to a reader who has only the document.
	ChosenNames string
	// Transcript is the heading of a transcript.
	Transcript string
	// MissingGlyphs explains the boxes that stand for characters without a font.
	MissingGlyphs string
	// Empty is shown if an export has no messages.
	Empty string
	// EndsAfterCapture warns that the period had not ended when the copy was made.
	EndsAfterCapture string
	// End follows the last message, so that a reader notices a missing last page.
	End string
}

// Labels returns the fixed words.
func (w Words) Labels() Labels {
	return Labels{
		Title:            w.t("Copy of a WhatsApp conversation"),
		Summary:          w.t("Summary and coverage"),
		Unnamed:          w.t("(no name)"),
		Chat:             w.t("Chat"),
		Period:           w.t("Requested period"),
		Timezone:         w.t("Time zone"),
		CapturedAt:       w.t("Captured at"),
		Messages:         w.t("Contents"),
		StopReason:       w.t("Stopping condition"),
		SyncedAt:         w.t("Synced up to"),
		Covered:          w.t("Stretch covered"),
		Gaps:             w.t("Gaps"),
		Imports:          w.t("Stretches imported from files"),
		Participants:     w.t("Participants"),
		NoNumber:         w.t("number not available"),
		Continued:        w.t("continued"),
		PerHour:          w.t("Messages per hour"),
		PerDay:           w.t("Messages per day"),
		PerMonth:         w.t("Messages per month"),
		PerYear:          w.t("Messages per year"),
		Peak:             w.t("peak"),
		Origin:           w.t("This document is a copy made by wamcp, an unofficial linked device, and was neither issued nor authenticated by WhatsApp."),
		ChosenNames:      w.t("A name that starts with ~ was not given by the account's owner."),
		AttachedJSON:     w.t("This PDF has the same messages attached, as JSON."),
		Account:          w.t("Copied from account"),
		Members:          w.t("Group members"),
		SeeList:          w.t("see the list at the end of the page"),
		PreviousVolume:   w.t("Previous volume"),
		NextVolume:       w.t("Next volume"),
		Volume:           w.t("This volume"),
		Originals:        w.t("Attachments"),
		Transcripts:      w.t("Transcripts"),
		Transcript:       w.t("Machine-made transcript; it may hold errors"),
		MissingGlyphs:    w.t("Some characters show as boxes, for lack of a font that draws them."),
		Empty:            w.t("This copy holds no messages."),
		EndsAfterCapture: w.t("The period had not ended yet: nothing later than the capture is here."),
		End:              w.t("End of the copy"),
	}
}
