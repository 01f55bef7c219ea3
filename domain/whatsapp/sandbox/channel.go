package sandbox

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"

	"go.mau.fi/whatsmeow/types"
)

// Channel is a channel that the owner follows. A Message whose Chat is its ID is a post or,
// with Edit, a correction of one.
type Channel struct {
	ID          string // digits@newsletter
	Name        string
	Description string
	Subscribers int
	Invite      string // the code at the end of its link
	Unfollowed  bool   // the owner does not follow it after all
}

type channel struct {
	Channel
	jid    types.JID
	author *person // the author of every post, who has no address
}

var channelPattern = regexp.MustCompile(`^\d+@newsletter$`)

// addChannel creates a channel, or replaces what is said of it.
func (s *Server) addChannel(with Channel) (*chat, error) {
	if !channelPattern.MatchString(with.ID) {
		return nil, fmt.Errorf("bad channel ID %q", with.ID)
	}
	c := s.chats[with.ID]
	if c == nil {
		c = &chat{key: with.ID, channel: &channel{jid: must(types.ParseJID(with.ID)), author: &person{Contact: Contact{Addressing: LIDOnly}}}}
		s.chats[with.ID] = c
	}
	c.channel.Channel = with
	return c, nil
}

// channelPost is not encrypted. An edit comes under the ID of its target.
func (s *Server) channelPost(r *record) node {
	a := attrs{"from": r.chat.channel.jid, "id": r.id, "t": r.time.Unix(), "type": stanzaType(r.body), "server_id": r.number}
	edit := unwrap(r.body).GetProtocolMessage()
	if edit.GetEditedMessage() == nil {
		return el("message", a, leaf("plaintext", encode(r.body)))
	}
	target := cmp.Or(s.records[edit.GetKey().GetID()], r)
	a["id"] = edit.GetKey().GetID()
	a["server_id"] = target.number
	a["edit"] = string(types.EditAttributeAdminEdit)
	return el("message", a, leaf("plaintext", encode(edit.EditedMessage)),
		el("meta", attrs{"msg_edit_t": r.time.UnixMilli(), "original_msg_t": target.time.Unix()}))
}

// The IDs of the stored GraphQL queries that whatsmeow's web client sends.
const (
	queryChannel          = "6563316087068696"
	queryFollowedChannels = "6388546374527196"
	queryTimelock         = "23983697327930364"
)

func (s *Server) answerGraphQL(iq node) node {
	var answer struct {
		One *types.NewsletterMetadata  `json:"xwa2_newsletter,omitempty"`
		All []types.NewsletterMetadata `json:"xwa2_newsletter_subscribed,omitempty"`
	}
	switch id := attr(child(iq, "query"), "query_id"); id {
	case queryTimelock:
		state := cmp.Or(s.timelock, `{"enforcement_type": null, "is_active": false, "time_enforcement_ends": "0"}`)
		return result(iq, leaf("result", fmt.Appendf(nil, `{"data": {"xwa2_fetch_account_reachout_timelock": %s}}`, state)))
	case queryFollowedChannels:
		for _, c := range s.sortedChats() {
			if c.channel != nil && !c.channel.Unfollowed {
				answer.All = append(answer.All, c.channel.metadata())
			}
		}
	case queryChannel:
		var query struct {
			Variables struct{ Input struct{ Key string } }
		}
		if json.Unmarshal(content(iq, "query"), &query) != nil {
			return iqError(iq, 400)
		}
		c := s.channelByKey(query.Variables.Input.Key)
		if c == nil || c.channel == nil {
			return iqError(iq, 404)
		}
		answer.One = new(c.channel.metadata())
	default:
		s.problem("unsupported GraphQL query %s", id)
		return iqError(iq, 501)
	}
	return result(iq, leaf("result", must(json.Marshal(types.GraphQLResponse{Data: must(json.Marshal(answer))}))))
}

func (c *channel) metadata() types.NewsletterMetadata {
	return types.NewsletterMetadata{
		ID: c.jid, State: types.WrappedNewsletterState{Type: types.NewsletterStateActive},
		ThreadMeta: types.NewsletterThreadMetadata{
			Name: types.NewsletterText{Text: c.Name}, Description: types.NewsletterText{Text: c.Description}, SubscriberCount: c.Subscribers,
		},
		ViewerMeta: &types.NewsletterViewerMetadata{Mute: types.NewsletterMuteOff, Role: types.NewsletterRoleSubscriber},
	}
}

// followQueries name the stored GraphQL mutations that whatsmeow's web client sends.
var followQueries = map[string]string{"9926858900719341": "follow", "6392786840836363": "unfollow"}

// followChannel serves iq if it follows or unfollows a channel, and reports whether it does.
func (s *Server) followChannel(c *conn, iq node) bool {
	kind := followQueries[attr(child(iq, "query"), "query_id")]
	var query struct {
		Variables struct {
			ID string `json:"newsletter_id"`
		}
	}
	if kind == "" || json.Unmarshal(content(iq, "query"), &query) != nil {
		return false
	}
	s.serveRequest(c, iq, Request{Kind: kind, Chat: query.Variables.ID}, func(request *Request) node {
		chat := s.chats[request.Chat]
		if chat == nil || chat.channel == nil {
			return iqError(iq, 404)
		}
		chat.channel.Unfollowed, request.Applied = kind == "unfollow", true
		return result(iq, leaf("result", must(json.Marshal(types.GraphQLResponse{Data: []byte("{}")}))))
	})
	return true
}

// channelByKey takes a channel's ID or the code of its invitation.
func (s *Server) channelByKey(key string) *chat {
	for _, c := range s.chats {
		if c.channel != nil && key != "" && c.channel.Invite == key {
			return c
		}
	}
	return s.chats[key]
}
