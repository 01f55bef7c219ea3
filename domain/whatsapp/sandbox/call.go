package sandbox

import (
	"fmt"
	"time"

	"go.mau.fi/whatsmeow/proto/waWeb"
)

// Call is an incoming one-to-one call.
type Call struct {
	From  string // a phone number
	Video bool
	Time  time.Time // the default is now
}

// Ring offers the client a call, which rings until HangUp.
func (s *Server) Ring(call Call) (id string, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	caller, err := s.addContact(Contact{Phone: call.From})
	if err != nil {
		return "", err
	}
	r := s.newRecord("", s.chats[caller.Phone], caller, call.Time, "")
	r.stub = waWeb.WebMessageInfo_CALL_MISSED_VOICE
	streams := []node{el("audio", attrs{"enc": "opus", "rate": 16000})}
	if call.Video {
		r.stub = waWeb.WebMessageInfo_CALL_MISSED_VIDEO
		streams = append(streams, el("video", attrs{"enc": "vp8"}))
	}
	s.ringing[r.id] = r
	s.signalCall(r, r.time, el("offer", attrs{}, streams...))
	return r.id, nil
}

// HangUp ends a call unanswered. The phone's history keeps it as a missed call with the same ID.
func (s *Server) HangUp(id string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	r := s.ringing[id]
	if r == nil {
		return fmt.Errorf("no call %q is ringing", id)
	}
	delete(s.ringing, id)
	s.keep(r)
	s.signalCall(r, time.Now(), el("terminate", attrs{"reason": "timeout"}))
	return nil
}

func (s *Server) signalCall(r *record, at time.Time, step node) {
	caller := r.sender.address(r.mode)
	step.Attrs["call-id"], step.Attrs["call-creator"] = r.id, caller
	r.sender.addOtherAddress(step.Attrs, "caller", r.mode)
	s.enqueue(el("call", attrs{"from": caller, "id": randomID(), "t": at.Unix(), "platform": "android", "version": "2"}, step))
}
