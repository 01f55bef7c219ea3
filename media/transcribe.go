package media

import (
	"context"
	"errors"

	"wamcp/domain"
)

// MaxTranscriptions is how many recordings one call of [Library.Transcribe] works on.
const MaxTranscriptions = 200

// Skipped is a message that was left without text, and why.
type Skipped struct {
	MessageID domain.MessageID `json:"message_id"`
	Error     *domain.Error    `json:"error"`
}

// Transcribe gives the audio and video messages among ids their [domain.Message.Transcript], in order,
// and ignores the others. It skips those that fail or are too long, and those left when ctx's
// deadline comes or [MaxTranscriptions] is reached. Its only error is ctx's cancellation.
// progress is told, before each message, how many are done.
func (l *Library) Transcribe(ctx context.Context, ids []domain.MessageID, progress func(done int)) (skipped []Skipped, err error) {
	var tried int
	// outage is a failure of the service, which the other recordings would only repeat.
	var outage error
	// wasRefused is set if the processor failed at the last voice note. One such failure may be the note's own.
	var wasRefused bool
	for done, id := range ids {
		if errors.Is(ctx.Err(), context.Canceled) {
			return skipped, ctx.Err()
		}
		progress(done)
		a, reading, err := l.stored(context.WithoutCancel(ctx), id)
		switch {
		case a.ID != "" && !a.HasSpeech(), reading != nil:
			continue
		case err != nil:
		case outage != nil:
			err = outage
		case tried == MaxTranscriptions:
			err = errLimit("at most %d recordings are transcribed at a time", MaxTranscriptions)
		case ctx.Err() != nil:
			err = errOutOfTime()
		default:
			tried++
			if err = l.read(ctx, id, ""); err != nil && ctx.Err() != nil {
				err = errOutOfTime()
			}
			isRefused := domain.HasCode(err, domain.ProcessorUnavailable) && a.Media.Voice
			if domain.HasCode(err, domain.RateLimited) || isRefused && wasRefused {
				outage = err
			}
			wasRefused = isRefused
		}
		if err != nil {
			skipped = append(skipped, Skipped{id, domain.AsError(err)})
		}
	}
	if errors.Is(ctx.Err(), context.Canceled) {
		return skipped, ctx.Err()
	}
	return skipped, nil
}

func errOutOfTime() error { return errLimit("the time for transcribing ran out") }

func errLimit(format string, args ...any) error {
	return domain.Errorf(domain.TooLarge, format, args...).WithHint("Transcripts are kept, so asking again goes on from here.").WithRemedy(TranscribeBatch)
}
