package whatsapp

import (
	"bytes"
	"compress/zlib"
	"context"
	"errors"
	"io"
	"math"
	"os"
	"slices"

	"go.mau.fi/whatsmeow"
	"go.mau.fi/whatsmeow/proto/waE2E"
	"go.mau.fi/whatsmeow/proto/waGroupHistory"
	"go.mau.fi/whatsmeow/proto/waHistorySync"
	"go.mau.fi/whatsmeow/store"
	"go.mau.fi/whatsmeow/types"
	"google.golang.org/protobuf/proto"

	"wamcp/domain"
	"wamcp/domain/whatsapp/inbound"
)

// historyPage is the number of messages asked for at a time; phones give no more.
const historyPage = 50

// ErrUnusable marks a download that would fail again: the file is gone or damaged.
var ErrUnusable = errors.New("the file is gone or damaged")

// FetchHistory downloads a blob and gives it to take in parts, as [inbound.Reader.History] makes them.
// Its keys and tokens reach the key store on the way. A session fetches one blob at a time.
func (s *Session) FetchHistory(ctx context.Context, blob domain.HistoryBlob, take func(domain.Batch) error) error {
	content, err := s.downloadHistory(ctx, blob)
	if err != nil {
		return markUnusable(err)
	}
	s.storeHistoryHead(ctx, content.Head)
	err = s.reader.History(ctx, content, blob.At, inbound.HistorySink{
		Secrets: func(part []*waHistorySync.Conversation, unneeded map[string]bool) error {
			return s.storeSecrets(ctx, part, unneeded)
		},
		Batch: func(batch domain.Batch) error {
			s.describe(batch)
			return take(batch)
		},
	})
	return markUnusable(err)
}

// downloadHistory takes the place of whatsmeow's DownloadHistorySync, which decodes all messages at once,
// and refuses a whole blob if one of them lacks a required field.
func (s *Session) downloadHistory(ctx context.Context, blob domain.HistoryBlob) (*inbound.Blob, error) {
	note, err := inbound.Notification(blob.Ticket)
	if err != nil {
		return nil, errors.Join(ErrUnusable, err)
	}
	packed := note.InitialHistBootstrapInlinePayload
	if packed == nil {
		if packed, err = s.client.Download(ctx, note); err != nil {
			return nil, err
		}
	}
	encoded, err := inflate(bytes.NewReader(packed), math.MaxInt64-1)
	if err != nil {
		return nil, errors.Join(ErrUnusable, err)
	}
	return inbound.ReadBlob(encoded)
}

// inflate unpacks zlib data of at most limit bytes.
func inflate(packed io.Reader, limit int64) ([]byte, error) {
	unpacked, err := zlib.NewReader(packed)
	if err != nil {
		return nil, err
	}
	data, err := io.ReadAll(io.LimitReader(unpacked, limit+1))
	if int64(len(data)) > limit {
		return nil, errTooLarge
	}
	return data, err
}

// AskHistoryAgain tells the phone that a blob could not be downloaded. If the phone uploads it again, a new blob is announced.
func (s *Session) AskHistoryAgain(ctx context.Context, blob domain.HistoryBlob) {
	note, err := inbound.Notification(blob.Ticket)
	if err == nil && note.GetDirectPath() != "" {
		err = s.client.SendHistorySyncServerErrorReceipt(ctx, blob.ID, note.GetMediaKey())
	}
	s.logFailure("a piece of history was not asked for again", err)
}

// DiscardHistory deletes a stored blob from WhatsApp's servers, where it would otherwise expire.
func (s *Session) DiscardHistory(ctx context.Context, blob domain.HistoryBlob) {
	note, err := inbound.Notification(blob.Ticket)
	if err == nil && note.GetDirectPath() != "" {
		err = s.client.DeleteMedia(ctx, whatsmeow.MediaHistory, note.GetDirectPath(), note.GetFileEncSHA256(), note.GetEncHandle())
	}
	s.logFailure("stored history was not deleted from the server", err)
}

// AskHistory asks the phone for the messages before an anchor. The answer, if one comes,
// is an on-demand blob that may name request. A 429 is reported as [domain.RateLimited].
func (s *Session) AskHistory(ctx context.Context, request string, anchor domain.Anchor) error {
	chat, err := jidOf(anchor.Chat)
	if err != nil {
		return err
	}
	ctx, cancel := s.bind(ctx)
	defer cancel()
	if anchor.ID == "" {
		anchor.ID = NewMessageID()
	}
	known := &types.MessageInfo{MessageSource: types.MessageSource{Chat: chat, IsFromMe: anchor.FromMe}, ID: anchor.ID, Timestamp: anchor.Time}
	_, err = s.client.SendMessage(ctx, s.client.Store.GetJID().ToNonAD(), s.client.BuildHistorySyncRequest(known, historyPage),
		whatsmeow.SendRequestExtra{ID: request, Peer: true})
	return queryError(err)
}

// AskMessageAgain asks the phone for its copy of a message. The copy, if one comes, arrives like any message.
func (s *Session) AskMessageAgain(message domain.Key) {
	chat, err := jidOf(message.Chat)
	if err != nil {
		return
	}
	sender, err := jidOf(message.Sender)
	if err == nil {
		_, err = s.client.SendPeerMessage(s.ctx, s.client.BuildUnavailableMessageRequest(chat, sender, message.ID))
	}
	s.logFailure("the phone was not asked for a message", err)
}

// historySecrets collects the secrets that whatsmeow finds in history. Left to itself it would store them all,
// which takes as much room as the archive, and would only log a failure. It serves one download at a time.
type historySecrets struct {
	store.MsgSecretStore
	held []store.MessageSecretInsert
}

// PutMessageSecrets is called by whatsmeow for history alone.
func (h *historySecrets) PutMessageSecrets(_ context.Context, secrets []store.MessageSecretInsert) error {
	h.held = append(h.held, secrets...)
	return nil
}

// storeSecrets stores the privacy tokens and the needed secrets of some conversations. A failure ends the session.
func (s *Session) storeSecrets(ctx context.Context, conversations []*waHistorySync.Conversation, unneeded map[string]bool) error {
	internalsOf(s.client).StoreHistoricalMessageSecrets(ctx, conversations)
	needed := slices.DeleteFunc(s.secrets.held, func(secret store.MessageSecretInsert) bool { return unneeded[secret.ID] })
	s.secrets.held = nil
	err := s.secrets.MsgSecretStore.PutMessageSecrets(ctx, needed)
	s.EndOnStorageError(err)
	return err
}

// whatsmeow has no names for this kind of file.
const (
	bundleKeys    whatsmeow.MediaType = "Group History"
	bundleMMSType string              = "group-history"
)

// maxBundleBytes bounds a bundle in bytes, packed and unpacked. Phones share about a hundred messages.
const maxBundleBytes = 16 << 20

// FetchBundle downloads shared history through scratch, an empty file, and converts it.
// The error is [ErrUnusable] if the bundle is gone, damaged or too large.
func (s *Session) FetchBundle(ctx context.Context, bundle domain.Bundle, scratch *os.File) ([]domain.Incoming, error) {
	var source waE2E.MessageHistoryBundle
	if err := proto.Unmarshal(bundle.Ticket, &source); err != nil {
		return nil, errors.Join(ErrUnusable, err)
	}
	download, cancel := s.bind(ctx)
	defer cancel()
	bounded := &boundedFile{File: scratch, limit: maxBundleBytes, stop: cancel}
	err := s.client.DownloadMediaWithPathToFile(download, source.GetDirectPath(), source.FileEncSHA256, source.FileSHA256, source.MediaKey,
		bundleKeys, bundleMMSType, false, bounded)
	if bounded.exceeded {
		return nil, errors.Join(ErrUnusable, err)
	}
	if err != nil {
		return nil, markUnusable(err)
	}
	var history waGroupHistory.GroupHistory
	data, err := inflate(io.NewSectionReader(scratch, 0, maxBundleBytes), maxBundleBytes)
	if err == nil {
		err = proto.UnmarshalOptions{AllowPartial: true}.Unmarshal(data, &history)
	}
	if err != nil {
		return nil, errors.Join(ErrUnusable, err)
	}
	return s.reader.SharedMessages(ctx, bundle, &history)
}
