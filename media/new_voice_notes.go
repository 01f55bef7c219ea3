package media

import (
	"context"
	"slices"
	"time"

	"wamcp/domain"
	"wamcp/domain/store/archive"
	"wamcp/domain/waits"
	"wamcp/media/extract"
)

const (
	voicePoll = 2 * time.Second
	// A voice note that failed is tried again after this long, and then ever more rarely.
	firstVoiceRetry, longestVoiceRetry = time.Minute, 24 * time.Hour
)

// voiceFailure is what is remembered of a voice note that was not transcribed.
type voiceFailure struct {
	count   int
	retryAt time.Time
}

// KeepTranscribing transcribes the voice notes of the last days, one at a time, while this process is the leader
// and whisper.cpp is set up. It works from the archive, so that a restart misses none.
func (l *Library) KeepTranscribing(ctx context.Context) {
	failures := map[domain.MessageID]voiceFailure{}
	for wait := voicePoll; waits.Sleep(ctx, wait); {
		wait = voicePoll
		ids, processors, err := l.newVoiceNotes(ctx)
		if err != nil {
			if ctx.Err() == nil {
				l.cfg.Log.Warn("new voice notes were not looked for", "error", err)
			}
			wait = time.Minute
			continue
		}
		next := slices.IndexFunc(ids, func(id domain.MessageID) bool { return time.Now().After(failures[id].retryAt) })
		if next < 0 {
			continue
		}
		id := ids[next]
		err = l.readWith(ctx, id, "", processors)
		if err == nil {
			wait = 0
		} else if ctx.Err() == nil && !domain.HasCode(err, domain.Offline) {
			l.cfg.Log.Warn("a new voice note was not transcribed", "message", id, "code", domain.AsError(err).Code)
			count := failures[id].count + 1
			failures[id] = voiceFailure{count, time.Now().Add(waits.Backoff(count, firstVoiceRetry, longestVoiceRetry))}
		}
	}
}

// newVoiceNotes lists the voice notes to transcribe now, and returns what to do it with.
func (l *Library) newVoiceNotes(ctx context.Context) (ids []domain.MessageID, processors extract.Processors, err error) {
	if !l.cfg.Connection.IsOnlineLeader() {
		return nil, processors, nil
	}
	rules, err := l.cfg.Gate.Policy(ctx)
	if err != nil {
		return nil, processors, err
	}
	processors = l.processorsUnder(rules)
	processors.Speech.Unasked = true
	if isReady := processors.Speech.Check() == nil; !isReady || !rules.TranscribeOnArrival {
		return nil, processors, nil
	}
	err = l.cfg.Gate.Read(ctx, func(r *archive.Reader) error {
		ids = r.AwaitingTranscript(rules.At.Add(-arrivalAge), arrivalBytes)
		return nil
	})
	return ids, processors, err
}
