package whatsapp

import (
	"context"
	"errors"
	"io"
	"os"

	"go.mau.fi/whatsmeow"
	"go.mau.fi/whatsmeow/proto/waE2E"
	"go.mau.fi/whatsmeow/proto/waGroupHistory"
	"google.golang.org/protobuf/proto"

	"wamcp/domain"
	"wamcp/domain/whatsapp/inbound"
)

// whatsmeow has no names for this kind of file.
const (
	bundleKeys    whatsmeow.MediaType = "Group History"
	bundleMMSType string              = "group-history"
)

// maxBundleBytes bounds a bundle in bytes, packed and unpacked. Phones share about a hundred messages.
const maxBundleBytes = 16 << 20

// ReaderEdition tells which kinds of message [Session.Reread] can read.
const ReaderEdition = inbound.Edition

// Reread converts an unsupported message again.
func (s *Session) Reread(ctx context.Context, stored domain.RawMessage) (batch domain.Batch, understood bool, err error) {
	return s.reader.Reread(ctx, stored)
}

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
	if bounded.exceeded || isUnusable(err) {
		return nil, errors.Join(ErrUnusable, err)
	}
	if err != nil {
		return nil, err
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
