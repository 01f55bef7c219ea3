package sandbox

import (
	"fmt"
	"regexp"

	"go.mau.fi/whatsmeow/types"
)

// usync answers number lookups, and queries for users' devices, LIDs and "about" texts.
func (s *Server) usync(query node) node {
	var users []node
	for _, u := range children(query, "list") {
		if asked := content(u, "contact"); asked != nil {
			users = append(users, s.lookUp(asked))
		} else {
			users = append(users, el("user", attrs{"jid": u.Attrs["jid"]}, s.userInfo(attr(u, "jid"), child(query, "query"))...))
		}
	}
	return el("usync", nil, el("list", nil, users...))
}

// lookUp finds a Brazilian mobile number with or without its ninth digit, and names the registered one.
func (s *Server) lookUp(asked []byte) node {
	phone := userOf(string(asked))
	who, state := attrs{"jid": types.NewJID(phone, types.DefaultUserServer)}, "out"
	for _, spelling := range []string{phone, otherSpelling(phone)} {
		if p := s.byUser[spelling]; p != nil && p.Phone == spelling {
			who, state = attrs{"jid": p.lid(), "pn_jid": p.pn()}, "in"
			break
		}
	}
	return el("user", who, node{Tag: "contact", Attrs: attrs{"type": state}, Content: asked})
}

// brazilianMobile leaves out landlines, whose eight digits start with 2 to 5.
var brazilianMobile = regexp.MustCompile(`^(55\d\d)(?:9(\d{8})|([6-9]\d{7}))$`)

func otherSpelling(phone string) string {
	switch m := brazilianMobile.FindStringSubmatch(phone); {
	case m == nil:
		return phone
	case m[3] != "":
		return m[1] + "9" + m[3]
	case m[2][0] >= '6':
		return m[1] + m[2]
	}
	return phone
}

func (s *Server) userInfo(address string, wanted node) []node {
	p := s.byUser[userOf(address)]
	if p == nil {
		return nil
	}
	devices := []node{el("device", attrs{"id": 0})}
	if p == s.self {
		devices = append(devices, el("device", attrs{"id": fmt.Sprint(s.link.jid.Device)}))
	}
	facts := []node{el("devices", nil, el("device-list", nil, devices...))}
	if address == p.pn().String() {
		facts = append(facts, el("lid", attrs{"val": p.lid()}))
	}
	if child(wanted, "status").Tag != "" && p.About != "" {
		facts = append(facts, leaf("status", []byte(p.About)))
	}
	return facts
}
