package sandbox

import (
	"fmt"

	"go.mau.fi/whatsmeow/types"
)

func result(iq node, body ...node) node {
	return el("iq", attrs{"type": "result", "id": iq.Attrs["id"], "from": types.ServerJID}, body...)
}

// iqError includes the text because whatsmeow's error values match on it too.
func iqError(iq node, code int) node {
	text := map[int]string{400: "bad-request", 404: "item-not-found", 501: "feature-not-implemented"}[code]
	return el("iq", attrs{"type": "error", "id": iq.Attrs["id"], "from": types.ServerJID}, el("error", attrs{"code": code, "text": text}))
}

func (s *Server) handleIQ(c *conn, iq node) {
	var body node
	if list := children(iq); len(list) > 0 {
		body = list[0]
	}
	name := attr(iq, "xmlns") + "/" + body.Tag
	s.counters["iq "+name]++
	switch l := s.link; name {
	case "w:p/", "privacy/tokens", "passive/passive":
		c.send(result(iq))
	case "passive/active":
		c.send(result(iq))
		s.activate()
	case "encrypt/count":
		c.send(result(iq, el("count", attrs{"value": len(l.bundle.oneTime)})))
	case "encrypt/registration":
		l.bundle.oneTime = append(l.bundle.oneTime, children(iq, "list")...)
		c.send(result(iq))
	case "encrypt/key":
		c.send(result(iq, s.preKeys(body)))
	case "usync/usync":
		c.send(result(iq, s.usync(body)))
	case "w:m/media_conn":
		c.send(result(iq, el("media_conn", attrs{"auth": "sandbox", "ttl": 300, "auth_ttl": 21600, "max_buckets": 1}, el("host", attrs{"hostname": mediaHost}))))
	case "w:g2/participating":
		var all []node
		for _, g := range s.groups {
			all = append(all, s.groupNode(g))
		}
		c.send(result(iq, el("groups", nil, all...)))
	case "w:g2/query":
		if g := s.group(attr(iq, "to")); g != nil {
			c.send(result(iq, s.groupNode(g)))
		} else {
			c.send(iqError(iq, 404))
		}
	case "w:sync:app:state/sync":
		c.send(result(iq, el("sync", nil, s.syncAppState(child(body, "collection")))))
	case "privacy/privacy":
		c.send(result(iq, el("privacy", nil, el("category", attrs{"name": "readreceipts", "value": "all"}))))
	case "blocklist/":
		c.send(result(iq, el("list", attrs{"dhash": "1"})))
	case "w:profile:picture/picture":
		c.send(iqError(iq, 404))
	case "md/remove-companion-device":
		c.send(result(iq))
		c.detach()
		s.unlink()
	default:
		s.problem("unsupported iq %s", name)
		c.send(iqError(iq, 501))
	}
}

func (s *Server) preKeys(query node) node {
	failing := s.takeFault(NoPreKeys) != nil
	var users []node
	for _, u := range children(query) {
		keys := []node{el("error", attrs{"code": 404})}
		if c := s.byUser[userOf(attr(u, "jid"))]; c != nil && !failing {
			keys = publish(c.device())
		}
		users = append(users, el("user", attrs{"jid": u.Attrs["jid"]}, keys...))
	}
	return el("list", nil, users...)
}

// usync answers number lookups and device queries. Only seeded users exist.
func (s *Server) usync(query node) node {
	var users []node
	for _, u := range children(query, "list") {
		if asked := content(u, "contact"); asked != nil {
			phone := userOf(string(asked))
			who, state := attrs{"jid": types.NewJID(phone, types.DefaultUserServer)}, "out"
			if c := s.byUser[phone]; c != nil && c.Phone == phone {
				who, state = attrs{"jid": c.lid(), "pn_jid": c.pn()}, "in"
			}
			users = append(users, el("user", who, node{Tag: "contact", Attrs: attrs{"type": state}, Content: asked}))
			continue
		}
		var facts []node
		if c := s.byUser[userOf(attr(u, "jid"))]; c != nil {
			devices := []node{el("device", attrs{"id": 0})}
			if c == s.self {
				devices = append(devices, el("device", attrs{"id": fmt.Sprint(s.link.jid.Device)}))
			}
			facts = []node{el("devices", nil, el("device-list", nil, devices...))}
			if attr(u, "jid") == c.pn().String() {
				facts = append(facts, el("lid", attrs{"val": c.lid()}))
			}
		}
		users = append(users, el("user", attrs{"jid": u.Attrs["jid"]}, facts...))
	}
	return el("usync", nil, el("list", nil, users...))
}

func (s *Server) groupNode(g *Group) node {
	var members []node
	for _, phone := range g.Members {
		c := s.byUser[phone]
		a := attrs{"jid": c.lid()}
		if !c.hidden() {
			a["phone_number"] = c.pn()
		}
		members = append(members, el("participant", a))
	}
	return el("group", attrs{"id": g.jid().User, "subject": g.Name, "addressing_mode": "lid", "size": len(members), "creation": 1600000000}, members...)
}
