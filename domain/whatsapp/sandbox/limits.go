package sandbox

import (
	"cmp"
	"fmt"
	"time"
)

// These answer a query with the error Code, by default 429, which asks the client to slow down.
const (
	GroupListError     FaultKind = "group_list_error"     // the list of joined groups
	GroupQueryError    FaultKind = "group_query_error"    // one group's name and members
	LookupError        FaultKind = "lookup_error"         // a number or a profile, but not the devices for a send
	StatusPrivacyError FaultKind = "status_privacy_error" // who sees statuses
)

// queryFault returns the fault that refuses a query, or nil. It counts "lookups".
func (s *Server) queryFault(name string, body node) *Fault {
	if name == "usync/usync" && attr(body, "context") != "message" {
		s.counters["lookups"]++
		return s.takeFault(LookupError)
	}
	kinds := map[string]FaultKind{"w:g2/participating": GroupListError, "w:g2/query": GroupQueryError, "status/privacy": StatusPrivacyError}
	return s.takeFault(kinds[name])
}

const queryTimelock = "23983697327930364"

// SetTimelock says whether the account may not write to new people, to a client that asks. A zero until leaves the end unsaid.
// Arm AckError with code 463 to have a message refused.
func (s *Server) SetTimelock(active bool, until time.Time) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.timelock = fmt.Sprintf(`{"enforcement_type": "DEFAULT", "is_active": %t`, active)
	if !until.IsZero() {
		s.timelock += fmt.Sprintf(`, "time_enforcement_ends": "%d"`, until.Unix())
	}
	s.timelock += "}"
}

// AnnounceTimelock is [Server.SetTimelock], and also tells the client.
func (s *Server) AnnounceTimelock(active bool, until time.Time) {
	s.SetTimelock(active, until)
	s.mu.Lock()
	defer s.mu.Unlock()
	update := leaf("update", fmt.Appendf(nil, `{"data": {"xwa2_notify_account_reachout_timelock": %s}}`, s.timelock))
	update.Attrs = attrs{"op_name": "NotificationUserReachoutTimelockUpdate"}
	s.enqueue(notification("mex", update))
}

func (s *Server) answerTimelockQuery(iq node) node {
	state := cmp.Or(s.timelock, `{"enforcement_type": null, "is_active": false, "time_enforcement_ends": "0"}`)
	return result(iq, leaf("result", fmt.Appendf(nil, `{"data": {"xwa2_fetch_account_reachout_timelock": %s}}`, state)))
}
