package inbound

import (
	"go.mau.fi/whatsmeow"
	"go.mau.fi/whatsmeow/proto/waE2E"

	"wamcp/domain"
)

// Ticket is the [domain.File.Ticket] of a file that this device has uploaded.
func Ticket(kind domain.MessageType, u whatsmeow.UploadResponse) []byte {
	return fileOf(kind, &waE2E.DocumentMessage{
		DirectPath: &u.DirectPath, MediaKey: u.MediaKey, FileSHA256: u.FileSHA256, FileEncSHA256: u.FileEncSHA256, FileLength: &u.FileLength,
	}).Ticket
}
