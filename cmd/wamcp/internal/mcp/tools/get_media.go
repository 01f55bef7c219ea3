package tools

import (
	"context"

	"wamcp/domain"
	"wamcp/media"
	"wamcp/media/picture"
)

var getMediaTool = define(spec{
	name: "whatsapp_get_media", title: "Get an attachment", scope: readScope, annotations: readsWhatsApp,
	description: "Downloads a message's photo, video, audio or document, and returns its local path, mime, bytes and sha256. A picture also comes inline, scaled down. For the words in a file, use whatsapp_understand.",
}, usesMedia, getMedia)

type getMediaRequest struct {
	MessageID domain.MessageID `json:"message_id"`
}

type getMediaResult struct {
	media.File
	URL string `json:"url,omitempty"`
	domain.Advice

	jpegs [][]byte
}

func (r getMediaResult) pictures() [][]byte { return r.jpegs }

func getMedia(ctx context.Context, c mediaCall, request getMediaRequest) (result getMediaResult, err error) {
	ctx, cancel := context.WithTimeout(ctx, waitTimeout)
	defer cancel()
	if c.remote != nil {
		result.URL = c.remote.MediaURL(request.MessageID)
	}
	if result.File, err = c.Media.Get(ctx, request.MessageID); err != nil || !result.IsPicture() {
		return result, err
	}
	if jpeg, err := result.Picture(picture.ModelSide); err != nil {
		result.Hint = "The file is saved, but cannot be shown as a picture: " + err.Error()
	} else {
		result.jpegs = [][]byte{jpeg}
	}
	return result, nil
}
