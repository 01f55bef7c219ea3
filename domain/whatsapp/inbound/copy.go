package inbound

import (
	"encoding/json"

	"go.mau.fi/whatsmeow/proto/waE2E"

	"wamcp/domain"
)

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
