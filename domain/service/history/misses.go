package history

import (
	"context"
	"maps"
	"time"

	"wamcp/domain"
	"wamcp/domain/store/records"
	"wamcp/domain/whatsapp/connection"
)

// missesKept is how long a sweep's misses guide later ones.
const missesKept = 30 * 24 * time.Hour

// misses holds what the phone answered for each chat that it left incomplete.
type misses map[domain.ChatID]connection.Answer

// pastMiss is the latest time that a sweep missed a chat.
type pastMiss struct {
	At     time.Time         `json:"at"`
	Answer connection.Answer `json:"answer"`
}

// missLog is what the sweeps of jobs and of exports have missed.
type missLog struct {
	Version int                        `json:"version"`
	Chats   map[domain.ChatID]pastMiss `json:"chats"`
}

// missesAt reads a missing or damaged log as an empty one, since it only orders the asking.
func missesAt(path string, now func() time.Time) records.File[missLog] {
	format := records.Format{Name: "the list of missed chats", Version: 1}
	return records.File[missLog]{Format: format, Path: path, Lock: path + records.LockSuffix, Check: func(log *missLog, err error) error {
		if err != nil || log.Chats == nil {
			*log = missLog{Version: format.Version, Chats: map[domain.ChatID]pastMiss{}}
		}
		maps.DeleteFunc(log.Chats, func(_ domain.ChatID, miss pastMiss) bool { return now().Sub(miss.At) > missesKept })
		return nil
	}}
}

// remember keeps a sweep's misses, even if it was cancelled or ran out of time.
func (b *Backfills) remember(ctx context.Context, missed misses) error {
	if len(missed) == 0 {
		return nil
	}
	now := b.now()
	return b.missed.Update(context.WithoutCancel(ctx), func(log *missLog) error {
		for chat, answer := range missed {
			log.Chats[chat] = pastMiss{now, answer}
		}
		return nil
	})
}
