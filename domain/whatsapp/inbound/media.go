package inbound

import (
	"cmp"
	"encoding/json"
	"math"
	"strconv"

	"go.mau.fi/whatsmeow/proto/waE2E"

	"wamcp/domain"
)

func mediaContent(kind domain.MessageType, m attachment) content {
	c := newContent(kind, m.GetContextInfo(), "")
	c.File = fileOf(kind, m)
	c.Details.Media = &domain.Media{Mime: plainName(m.GetMimetype()), Bytes: int64(min(m.GetFileLength(), math.MaxInt64))}
	return c
}

func imageContent(m *waE2E.ImageMessage) content {
	c := mediaContent(domain.ImageMessage, m)
	c.Text, c.Details.ViewOnce = m.GetCaption(), m.GetViewOnce()
	return c
}

func videoContent(m *waE2E.VideoMessage) content {
	c := mediaContent(domain.VideoMessage, m)
	c.Text, c.Details.ViewOnce = m.GetCaption(), m.GetViewOnce()
	c.Details.Media.Seconds = int(m.GetSeconds())
	return c
}

func audioContent(m *waE2E.AudioMessage) content {
	c := mediaContent(domain.AudioMessage, m)
	c.Details.Media.Seconds, c.Details.Media.Voice = int(m.GetSeconds()), m.GetPTT()
	return c
}

func documentContent(m *waE2E.DocumentMessage) content {
	c := mediaContent(domain.DocumentMessage, m)
	c.Text = m.GetCaption()
	c.Details.Media.Name = plainName(cmp.Or(m.GetFileName(), m.GetTitle()))
	return c
}

func albumContent(m *waE2E.AlbumMessage) content {
	items := uint64(m.GetExpectedImageCount()) + uint64(m.GetExpectedVideoCount())
	return content{Incoming: system(domain.Notice{Kind: domain.NoticeAlbum, Value: strconv.FormatUint(items, 10)}), context: m.ContextInfo}
}

func stickerPackContent(m *waE2E.StickerPackMessage) content {
	c := newContent(domain.StickerMessage, m.ContextInfo, lines(m.GetCaption(), m.GetPackDescription()))
	c.Details.StickerPack = &domain.StickerPack{Name: shortName(m.GetName()), Publisher: shortName(m.GetPublisher()), Stickers: len(m.Stickers)}
	return c
}

// copyAssociation is nil unless m names the message whose photo or video it encodes again.
func copyAssociation(m *waE2E.Message) *waE2E.MessageAssociation {
	association := m.MessageContextInfo.GetMessageAssociation()
	if association.GetParentMessageKey().GetID() == "" {
		return nil
	}
	switch association.GetAssociationType() {
	case waE2E.MessageAssociation_HD_IMAGE_DUAL_UPLOAD, waE2E.MessageAssociation_HD_VIDEO_DUAL_UPLOAD,
		waE2E.MessageAssociation_HEVC_VIDEO_DUAL_UPLOAD, waE2E.MessageAssociation_MOTION_PHOTO:
		return association
	}
	return nil
}

func (u unwrapped) isCopy() bool {
	return u.copyOf != nil && (u.GetImageMessage() != nil || u.GetVideoMessage() != nil)
}

// mediaCopy ties a second encoding to its original, which is always the sender's own. Only an HD file
// takes the original's place: fewer programs play HEVC, and a motion photo's video is not the photo.
func (b *builder) mediaCopy(from origin, m unwrapped) {
	original := from.Key
	original.ID = domain.Plain(m.copyOf.ParentMessageKey.GetID())
	if from.Sender == "" || original.ID == from.ID {
		b.add(from, malformed(m))
		return
	}
	b.Changes = append(b.Changes, domain.Change{Target: from.Key, Kind: domain.ChangeCopyOf, Actor: from.Sender, At: from.Time, Value: original.ID})

	kind := m.copyOf.GetAssociationType()
	c := read(m)
	if c.File == nil || kind != waE2E.MessageAssociation_HD_IMAGE_DUAL_UPLOAD && kind != waE2E.MessageAssociation_HD_VIDEO_DUAL_UPLOAD {
		return
	}
	file := domain.BetterFile{ID: from.ID, Type: c.Type, Media: *c.Details.Media, SHA256: c.File.SHA256, Ticket: c.File.Ticket}
	value, _ := json.Marshal(file) // strings and numbers
	b.Changes = append(b.Changes, domain.Change{Target: original, Kind: domain.ChangeBetterFile, Actor: from.Sender, At: from.Time, Value: string(value)})
}
