package exports

import (
	"context"
	"log/slog"
	"time"

	"wamcp/domain"
	"wamcp/domain/service/history"
	"wamcp/domain/store/archive"
	"wamcp/domain/store/profile"
	"wamcp/media"
)

// Config is what a Service uses.
type Config struct {
	Profile profile.Profile
	Gate    archive.Gate
	History History
	Media   Media
	Now     func() time.Time
	Log     *slog.Logger
}

// History reads the archive once it has caught up, and asks the phone for older messages.
type History interface {
	Read(ctx context.Context, read func(*archive.Reader, history.Moment) error) error
	ReadAfterSync(ctx context.Context, read func(*archive.Reader, history.Moment) error) error
	Backfill(ctx context.Context, request history.Request) (domain.StopReason, error)
}

// Media gets attachments and their transcripts.
type Media interface {
	Get(ctx context.Context, id domain.MessageID) (media.File, error)
	Transcribe(ctx context.Context, ids []domain.MessageID, progress func(done int)) ([]media.Skipped, error)
}
