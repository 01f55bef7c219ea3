package whatsapp

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"go.mau.fi/whatsmeow/appstate"
	"go.mau.fi/whatsmeow/proto/waSyncAction"

	"wamcp/domain"
)

// CatchUpChatState fetches the log in which the owner's devices share mutes and deletions.
// WhatsApp refuses an entry that does not follow the latest.
func (s *Session) CatchUpChatState(ctx context.Context) error {
	ctx, cancel := s.within(ctx)
	defer cancel()
	key, err := s.client.Store.AppStateKeys.GetLatestAppStateSyncKeyID(ctx)
	if err != nil {
		return err
	}
	if key == nil {
		return domain.Errorf(domain.Offline, "the phone has not yet shared the key to the chats' settings").
			WithHint("Nothing was changed. Open WhatsApp on the phone, then confirm again.")
	}
	if err := s.client.FetchAppState(ctx, appstate.WAPatchRegularHigh, false, false); err != nil {
		return unreachable(err)
	}
	return nil
}

// patch is the entry for that log. whatsmeow builds none for clearing a chat or deleting a message,
// so those follow the way in which it reads them.
func (c *composer) patch() appstate.PatchInfo {
	switch c.Act {
	case domain.ActMute, domain.ActUnmute:
		var until *int64
		if !c.Until.IsZero() {
			until = new(c.Until.UnixMilli())
		}
		return appstate.BuildMuteAbs(c.chat, c.Act == domain.ActMute, until)
	case domain.ActDeleteChat:
		return c.deleteChat()
	case domain.ActClearChat:
		reach := c.deleteChat().Mutations[0].Value.DeleteChatAction.MessageRange
		const starredToo, mediaToo = "1", "1"
		return entry(6, &waSyncAction.SyncActionValue{ClearChatAction: &waSyncAction.ClearChatAction{MessageRange: reach}},
			appstate.IndexClearChat, c.chat.String(), starredToo, mediaToo)
	case domain.ActDeleteForMe:
		target, fromMe, author := c.Targets[0], "0", "0"
		if target.FromMe {
			fromMe = "1"
		} else if participant := c.key(target).GetParticipant(); participant != "" {
			author = participant
		}
		action := &waSyncAction.DeleteMessageForMeAction{DeleteMedia: new(true), MessageTimestamp: new(target.Time.Unix())}
		return entry(3, &waSyncAction.SyncActionValue{DeleteMessageForMeAction: action},
			appstate.IndexDeleteMessageForMe, c.chat.String(), target.ID, fromMe, author)
	default:
		c.fail(fmt.Errorf("the running wamcp does not know the act %q", c.Act))
		return appstate.PatchInfo{}
	}
}

// deleteChat reaches up to the last message of the preview, so that later ones stay.
func (c *composer) deleteChat() appstate.PatchInfo {
	last := c.Targets[0]
	return appstate.BuildDeleteChat(c.chat, last.Time, c.key(last), true)
}

func entry(version int32, value *waSyncAction.SyncActionValue, index ...string) appstate.PatchInfo {
	return appstate.PatchInfo{Type: appstate.WAPatchRegularHigh, Mutations: []appstate.MutationInfo{{Index: index, Version: version, Value: value}}}
}

func (c *composer) sendPatch(patch appstate.PatchInfo) error {
	err := c.client.DangerousInternals().SendAppState(c.ctx, patch, false) //nolint:staticcheck // the public call writes the patch again after a conflict
	// whatsmeow reads the log back once WhatsApp has accepted the patch, and tells that failure apart only in words.
	if errors.Unwrap(err) != nil && strings.HasPrefix(err.Error(), "failed to fetch app state after sending update") {
		return nil
	}
	return err
}
