package whatsapp

import (
	"bytes"
	"compress/zlib"
	"context"
	"errors"
	"fmt"
	"io"

	"go.mau.fi/whatsmeow/proto/waE2E"
	"go.mau.fi/whatsmeow/proto/waHistorySync"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
)

// downloadPartial gets a blob that whatsmeow refused whole because one message in it lacks a required field.
// The blob is handed back to whatsmeow with blanks filled in, so that its keys and tokens are stored as any other's.
func (s *Session) downloadPartial(ctx context.Context, note *waE2E.HistorySyncNotification) (*waHistorySync.HistorySync, error) {
	packed := note.InitialHistBootstrapInlinePayload
	var err error
	if packed == nil {
		if packed, err = s.client.Download(ctx, note); err != nil {
			return nil, fmt.Errorf("failed to download: %w", err)
		}
	}
	if packed, err = withRequiredFields(packed); err != nil {
		return nil, err
	}
	return s.client.DownloadHistorySync(ctx, &waE2E.HistorySyncNotification{InitialHistBootstrapInlinePayload: packed}, true)
}

func withRequiredFields(packed []byte) ([]byte, error) {
	unpacker, err := zlib.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil, err
	}
	encoded, err := io.ReadAll(unpacker)
	if err != nil {
		return nil, err
	}
	var blob waHistorySync.HistorySync
	if err := (proto.UnmarshalOptions{AllowPartial: true}).Unmarshal(encoded, &blob); err != nil {
		return nil, err
	}
	fillRequired(blob.ProtoReflect())
	if encoded, err = proto.Marshal(&blob); err != nil {
		return nil, err
	}
	var repacked bytes.Buffer
	packer := zlib.NewWriter(&repacked)
	_, err = packer.Write(encoded)
	err = errors.Join(err, packer.Close())
	return repacked.Bytes(), err
}

// fillRequired gives each required field that is absent, at any depth, its empty value.
func fillRequired(m protoreflect.Message) {
	fields, required := m.Descriptor().Fields(), m.Descriptor().RequiredNumbers()
	for i := range required.Len() {
		if field := fields.ByNumber(required.Get(i)); !m.Has(field) {
			m.Set(field, m.NewField(field))
		}
	}
	m.Range(func(field protoreflect.FieldDescriptor, value protoreflect.Value) bool {
		switch {
		case field.Message() == nil, field.IsMap():
		case field.IsList():
			for i := range value.List().Len() {
				fillRequired(value.List().Get(i).Message())
			}
		default:
			fillRequired(value.Message())
		}
		return true
	})
}
