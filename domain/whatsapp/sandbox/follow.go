package sandbox

import (
	"encoding/json"

	"go.mau.fi/whatsmeow/types"
)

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
