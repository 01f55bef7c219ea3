package media

import (
	"context"
	"time"

	"wamcp/domain"
	"wamcp/domain/waits"
	"wamcp/media/extract"
)

// wantedPoll is how often a reading checks that it is still wanted.
const wantedPoll = 500 * time.Millisecond

// whileWanted returns a context for reading a file, which for a recording may take hours. It ends, with the reason as its cause,
// when the file's last message is deleted or the owner takes away the endpoint that it is being sent to.
func (l *Library) whileWanted(ctx context.Context, a attachment, speech extract.Speech) (_ context.Context, done func()) {
	ctx, cancel := context.WithCancelCause(ctx)
	mayUpload := speech.WhisperModel == "" && speech.URL != ""
	go func() {
		for waits.Sleep(ctx, wantedPoll) {
			if uses, _, err := l.usesOf(ctx, a.source.SHA256); err == nil && uses == 0 {
				cancel(errNoFile(domain.Message{Deleted: true}))
			}
			if rules, err := l.cfg.Gate.Policy(ctx); err == nil && mayUpload && (rules.Speech.URL != speech.URL || rules.Speech.WhisperModel != "") {
				cancel(domain.Errorf(domain.ProcessorUnavailable, "the speech settings changed while the file was read").WithHint("Ask again."))
			}
		}
	}()
	return ctx, func() { cancel(nil) }
}
