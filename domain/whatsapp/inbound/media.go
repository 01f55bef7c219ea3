package inbound

import (
	"cmp"
	"math"
	"strconv"

	"go.mau.fi/whatsmeow/proto/waE2E"

	"wamcp/domain"
)

// mediaMessage is what all kinds of attachment have in common.
type mediaMessage interface {
	remoteFile
	hasContext
	GetMimetype() string
}

func mediaContent(kind domain.MessageType, m mediaMessage) content {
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

func musicContent(m *waE2E.MusicMessage) content {
	return textContent(m.ContextInfo, lines(join(" · ", m.EmbeddedMusic.GetTitle(), m.EmbeddedMusic.GetAuthor()), m.GetSongUri()))
}
