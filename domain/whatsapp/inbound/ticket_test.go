package inbound_test

import (
	"encoding/base64"
	"strings"
	"testing"

	"go.mau.fi/whatsmeow"

	"wamcp/domain/whatsapp/inbound"
)

const fileJSON = `"directPath":"/v/t62/a.enc?ccb=11-4&oh=x%2By&oe=68","mediaKey":"a2V5","fileEncSHA256":"ZW5j","fileLength":9,
	"fileSHA256":"aGhoaGhoaGhoaGhoaGhoaGhoaGhoaGhoaGhoaGhoaGg="`

func TestTicketHoldsOnlyWhatADownloadNeeds(t *testing.T) {
	r := newRig(t)
	url := base64.StdEncoding.EncodeToString(make([]byte, 999))
	for field, kind := range map[string]whatsmeow.MediaType{
		"imageMessage": whatsmeow.MediaImage, "stickerMessage": whatsmeow.MediaImage, "videoMessage": whatsmeow.MediaVideo,
		"ptvMessage": whatsmeow.MediaVideo, "audioMessage": whatsmeow.MediaAudio, "documentMessage": whatsmeow.MediaDocument,
	} {
		file := only(t, r.event(t, live(bia, bia, `{"`+field+`":{"URL":"`+url+`",`+fileJSON+`}}`)).Messages).File
		d, err := inbound.Downloadable(file.Ticket)
		check(t, err)
		hash := strings.Repeat("h", 32)
		same(t, whatsmeow.GetMediaType(d), kind)
		same(t, []string{d.GetDirectPath(), string(d.GetMediaKey()), string(d.GetFileEncSHA256()), string(d.GetFileSHA256()), string(file.SHA256)},
			[]string{"/v/t62/a.enc?ccb=11-4&oh=x%2By&oe=68", "key", "enc", hash, hash})
		same(t, d.(interface{ GetFileLength() uint64 }).GetFileLength(), 9)
		if len(file.Ticket) > 100 {
			t.Errorf("%s: the ticket has %d bytes", field, len(file.Ticket))
		}
	}
}

func TestDamagedTicketsAreRefused(t *testing.T) {
	for _, ticket := range []string{"", "?", "i\xff"} {
		if _, err := inbound.Downloadable([]byte(ticket)); err == nil {
			t.Errorf("Downloadable accepted %q", ticket)
		}
	}
	if _, err := inbound.Notification([]byte{0xff}); err == nil {
		t.Error("Notification accepted a damaged ticket")
	}
}
