package sandbox

import (
	"fmt"
	"net/http"
	"time"

	"go.mau.fi/whatsmeow/types"
)

// These answer a query with the error Code, by default 429, which asks the client to slow down.
const (
	GroupListError     FaultKind = "group_list_error"     // the list of joined groups
	GroupQueryError    FaultKind = "group_query_error"    // one group's name and members
	LookupError        FaultKind = "lookup_error"         // a number or a profile, but not the devices for a send
	StatusPrivacyError FaultKind = "status_privacy_error" // who sees statuses
)

// refuseQuery answers a query with an error, if a fault says so. It counts "lookups".
func (s *Server) refuseQuery(c *conn, iq node, name string) (refused bool) {
	var kind FaultKind
	switch {
	case name == "w:g2/participating":
		kind = GroupListError
	case name == "w:g2/query":
		kind = GroupQueryError
	case name == "status/privacy":
		kind = StatusPrivacyError
	case name == "usync/usync" && attr(child(iq, "usync"), "context") != "message":
		kind = LookupError
		s.counters["lookups"]++
	}
	fault := s.takeFault(kind)
	if fault == nil {
		return false
	}
	answer := iqError(iq, fault.code(http.StatusTooManyRequests))
	if fault.code(http.StatusTooManyRequests) == http.StatusTooManyRequests {
		child(answer, "error").Attrs["text"] = "rate-overlimit"
	}
	c.send(answer)
	return true
}

// AnnounceTimelock tells the client that the account may not write to new people, or that it may again.
// A zero until leaves the end unsaid. Arm AckError with code 463 to have a message refused.
func (s *Server) AnnounceTimelock(active bool, until time.Time) {
	s.mu.Lock()
	defer s.mu.Unlock()
	state := fmt.Sprintf(`"enforcement_type": "DEFAULT", "is_active": %t`, active)
	if !until.IsZero() {
		state += fmt.Sprintf(`, "time_enforcement_ends": "%d"`, until.Unix())
	}
	update := leaf("update", fmt.Appendf(nil, `{"data": {"xwa2_notify_account_reachout_timelock": {%s}}}`, state))
	update.Attrs = attrs{"op_name": "NotificationUserReachoutTimelockUpdate"}
	s.enqueue(el("notification", attrs{"type": "mex", "id": randomID(), "from": types.ServerJID, "t": time.Now().Unix()}, update))
}
