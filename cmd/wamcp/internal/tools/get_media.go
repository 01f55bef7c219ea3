package tools

import (
	"context"
	"strings"

	"wamcp/domain"
	"wamcp/media"
	"wamcp/media/picture"
)

var getMediaTool = define(spec{
	name: "whatsapp_get_media", title: "Get an attachment", annotations: readsWhatsApp,
	description: "Downloads a message's photo, video, audio or document, and returns its local path, mime, bytes and sha256. A picture also comes inline, scaled down.",
}, getMedia)

type getMediaRequest struct {
	MessageID domain.MessageID `json:"message_id"`
}

type getMediaResult struct {
	media.File
	Hint string `json:"hint,omitempty"`

	jpeg []byte
}

func (r getMediaResult) picture() []byte { return r.jpeg }

func getMedia(ctx context.Context, c call, request getMediaRequest) (result getMediaResult, err error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	if result.File, err = c.Media.Get(ctx, request.MessageID); err != nil || !strings.HasPrefix(result.Mime, "image/") {
		return result, err
	}
	if result.jpeg, err = result.Picture(picture.ModelSide); err != nil {
		result.jpeg, result.Hint = nil, "The file is saved, but cannot be shown as a picture: "+err.Error()
	}
	return result, nil
}
