package livecheck

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"wamcp/domain"
	"wamcp/domain/jobs"
	"wamcp/domain/service/history"
	"wamcp/domain/store/archive"
	"wamcp/domain/text"
	"wamcp/domain/whatsapp/connection"
	"wamcp/exports"
)

const (
	// pageSize is how many messages a phone gives at a time.
	pageSize = 50
	// exportSize and exportSeconds keep the export of a long chat inside its check's timeout.
	exportSize    = 500
	exportSeconds = 60
)

func (c *checker) findGroup(ctx context.Context) Check {
	var chat domain.Chat
	var members []domain.Participant
	err := c.Gate.Read(ctx, func(r *archive.Reader) (err error) {
		chat, err = r.Chat(c.opts.Group)
		if err == nil {
			members, err = r.Participants(chat.ID)
		}
		return err
	})
	const fix = "Give the whole name of a group that you made for this test, with one other person in it. If read_allow is set, it must list the group."
	switch {
	case err != nil:
		return broken("finding it", err).withFix(fix)
	case chat.Kind != domain.GroupChat:
		return failed("the chat is not a group").withFix(fix)
	case text.Fold(chat.Name) != text.Fold(c.opts.Group) && string(chat.ID) != c.opts.Group:
		// Part of a name could select a real group, and nobody is shown where --send writes.
		return failed("that is only part of a group's name").withFix(fix)
	case len(members) < 2:
		return failed("nobody else is known to be in it").withFix(fix)
	}
	c.group = chat.ID
	return passed("found, with %d people", len(members))
}

// sample is what the archive has of the group in a period.
type sample struct {
	period   domain.Period
	complete bool
	messages int
}

// measure leaves out notices and calls, which the phone files under other IDs than we do.
func (c *checker) measure(ctx context.Context, period domain.Period) (sample, error) {
	s := sample{period: period}
	isNotice := func(t domain.MessageType) bool { return t == domain.SystemMessage || t == domain.CallMessage }
	written := slices.DeleteFunc(slices.Clone(domain.MessageTypes), isNotice)
	err := c.History.Read(ctx, func(r *archive.Reader, at history.Moment) error {
		coverage, err := history.Coverage(r, c.group, period, at)
		if err == nil {
			s.complete = coverage.Complete
			s.messages, err = r.Count(archive.Filter{Chat: c.group, Period: period, Types: written}, exportSize)
		}
		return err
	})
	return s, err
}

// askForOlder asks the phone for the group's latest page, which an export would not if the archive calls it complete.
func (c *checker) askForOlder(ctx context.Context) Check {
	rules, err := c.Gate.Policy(ctx)
	request := connection.HistoryRequest{Timeout: rules.BackfillTimeout}
	var anchors []domain.Anchor // those among a page of the newest messages, oldest first
	if err == nil {
		err = c.Gate.Read(ctx, func(r *archive.Reader) error {
			newest, err := r.Messages(archive.Filter{Chat: c.group, Limit: pageSize})
			if n := len(newest.Messages); err == nil && n > 0 {
				anchors, request.Addresses, err = r.Anchors(c.group, newest.Messages[n-1].Item.Time.Unix(), exportSize)
			}
			return err
		})
	}
	if err != nil {
		return broken("reading the group", err)
	}
	if len(anchors) == 0 {
		return skipped("the archive has no message of the group").withFix("Post a text and a photo in it from the phone.")
	}
	request.Anchor = anchors[len(anchors)-1]
	for _, anchor := range anchors {
		// Phones are reported to ignore an anchor that a linked device sent.
		if !strings.HasPrefix(anchor.ID, "3EB0") {
			request.Anchor = anchor
		}
	}
	request.Anchor.Chat = request.Addresses[0]
	// The seconds at either end may hold more messages than the page does.
	period := domain.Period{From: anchors[0].Time.Add(time.Second), To: request.Anchor.Time}
	if period.From.Before(period.To) {
		c.before, err = c.measure(ctx, period)
		if err != nil {
			return broken("reading the group", err)
		}
	}
	began := time.Now()
	switch answer, err := c.Connection.AskHistory(ctx, request); {
	case err != nil:
		return broken("asking the phone", err).withFix(keepPhoneOpen)
	case answer == connection.Silent:
		return failed("the phone did not answer a request for older messages in %v", request.Timeout).withFix(keepPhoneOpen)
	case answer == connection.Denied:
		return failed("the phone refused a request for older messages, in a way that wamcp knows")
	}
	return passed("the phone answered a request for older messages in %.0f s", time.Since(began).Seconds())
}

// noHoles checks that the phone's answer added nothing to a period that the archive had called complete.
func (c *checker) noHoles(ctx context.Context) Check {
	if !c.before.complete {
		return skipped("the archive had not vouched for the group's latest messages")
	}
	now, err := c.measure(ctx, c.before.period)
	switch {
	case err != nil:
		return broken("reading the group", err)
	case now.messages > c.before.messages:
		return failed("the phone had %d more in a stretch of %d messages that was called complete", now.messages-c.before.messages, c.before.messages)
	}
	return passed("the phone added nothing to a stretch of %d messages that was called complete", now.messages)
}

func (c *checker) export(ctx context.Context) Check {
	id, err := c.Exports.Start(ctx, exports.OneChat(string(c.group)), exports.Request{Format: exports.JSON, Backfill: true, MaxMessages: exportSize, MaxSeconds: exportSeconds})
	var report exports.Report
	if err == nil {
		report, err = c.Exports.Wait(ctx, id, time.Hour, func(jobs.Progress) {})
	}
	switch {
	case err != nil:
		return broken("exporting", err)
	case report.Failure != nil:
		return broken("exporting", report.Failure)
	case report.Result == nil:
		return failed("the export did not finish")
	case report.Coverage.Complete:
		return passed("%d messages, back to where the phone marks the start of the chat", report.MessageCount)
	case slices.Contains([]domain.StopReason{domain.LimitReached, domain.TimeBudget, domain.PastRetention}, report.Coverage.StopReason):
		return skipped("%d messages, %s: the start of the chat was not reached", report.MessageCount, report.Coverage).
			withFix("Use a newer, shorter group.")
	}
	return failed("%d messages, %s", report.MessageCount, report.Coverage).withFix(keepPhoneOpen)
}

func (c *checker) photo(ctx context.Context) Check {
	var id domain.MessageID
	err := c.Gate.Read(ctx, func(r *archive.Reader) (err error) {
		id, err = c.newPhoto(r)
		return err
	})
	if err != nil {
		return broken("reading the group", err)
	}
	if id == "" {
		return skipped("the group has no photo that is yet to be downloaded").withFix("Post one from the phone.")
	}
	if _, err := c.Media.Get(ctx, id); err != nil {
		return broken("downloading it", err).withFix("Post a new photo from the phone, and run the check again.")
	}
	return passed("a photo was downloaded, and has its hash")
}

// newPhoto finds the group's latest photo that is not on disk yet, so that getting it tests a download.
func (c *checker) newPhoto(r *archive.Reader) (domain.MessageID, error) {
	photos, err := r.Messages(archive.Filter{Chat: c.group, Types: []domain.MessageType{domain.ImageMessage}, Limit: pageSize})
	for _, photo := range photos.Messages {
		_, file, err := r.Attachment(photo.Item.ID)
		if err != nil {
			return "", err
		}
		if file == nil || file.Ticket == nil {
			continue
		}
		if _, err := os.Stat(c.Profile.MediaOf(file.SHA256)); errors.Is(err, fs.ErrNotExist) {
			return photo.Item.ID, nil
		}
	}
	return "", err
}
