package tools

import (
	"github.com/invopop/jsonschema"

	"wamcp/domain"
	"wamcp/domain/service/query"
)

type findRequest struct {
	findQuestion
	ReadAttachments bool `json:"read_attachments,omitempty" jsonschema_description:"First read the unread files in scope, for up to 25 s"`
	formatField
	paging
}

type findQuestion struct {
	Scope string `json:"scope,omitempty" jsonschema:"enum=all,enum=chats,enum=contacts,enum=messages,enum=files,enum=links,default=all"`
	chatRef
	messageFilter
	Has     []domain.Trait  `json:"has,omitempty" jsonschema:"maxItems=10" jsonschema_description:"Messages with any of these, in text or files. pix is codes and receipts"`
	Senders []string        `json:"senders,omitempty" jsonschema:"maxItems=50" jsonschema_description:"Several, in place of sender"`
	Kind    domain.ChatKind `json:"kind,omitempty" jsonschema:"enum=direct,enum=group,enum=channel,enum=status"`
	Order   string          `json:"order,omitempty" jsonschema:"enum=newest,enum=oldest"`
	Without bool            `json:"without,omitempty" jsonschema_description:"Gives the chats with no hit; in one group, its members"`
	Since   string          `json:"since,omitempty" jsonschema:"maxLength=100" jsonschema_description:"An earlier result's mark (or now, to get one): gives what has arrived, been edited, deleted or reacted to since"`
	Context int             `json:"context,omitempty" jsonschema:"minimum=0,maximum=10" jsonschema_description:"Messages to add on each side of a hit, 0-10"`
}

func (findRequest) JSONSchemaExtend(s *jsonschema.Schema) {
	messageFilter{}.JSONSchemaExtend(s)
	traits := s.Properties.Value("has").Items
	for _, trait := range domain.Traits {
		traits.Enum = append(traits.Enum, string(trait))
	}
}

func (request findRequest) defaultLimit() int {
	switch {
	case request.Without:
		return 200
	case request.Since != "":
		return newsLimit
	}
	return 20
}

// search refuses a request that selects nothing, or whose fields do not go together.
func (request findRequest) search() (search query.Search, err error) {
	withNames := request.Scope == "all" && request.Cursor == "" && request.Query != "" && !request.isSet() && request.Since == "" && len(request.Has) == 0
	search = query.Search{
		Selection: request.selection(""), Context: request.Context, Since: request.Since,
		InChats:    withNames || request.Scope == "chats",
		InPeople:   withNames || request.Scope == "contacts",
		InMessages: request.Scope != "chats" && request.Scope != "contacts",
	}
	search.Shared, search.Links = request.Scope == "files", request.Scope == "links"
	search.Senders, search.Kind, search.OldestFirst = request.Senders, request.Kind, request.Order == "oldest"
	search.InOrder, search.Has = request.Order != "", request.Has
	if err := request.checkSince(); err != nil {
		return search, err
	}
	narrowed := request.isSet() || search.Since != "" || len(search.Senders)+len(search.Types)+len(search.Has) > 0 ||
		search.Sender != "" || search.Period != "" || search.Kind != "" || search.Shared || search.Links
	switch {
	case request.Query == "" && !narrowed && request.Scope != "contacts":
		return search, domain.Errorf(domain.InvalidRequest, "there is nothing to search for").
			WithHint("Give query, has, sender, types, period or since. To list chats, use whatsapp_list_chats.")
	case !search.InMessages && (request.Without || request.ReadAttachments):
		return search, domain.Errorf(domain.InvalidRequest, "without and read_attachments search messages, not names").WithHint("Leave out scope.")
	case !search.InMessages && len(request.Has) > 0:
		return search, domain.Errorf(domain.InvalidRequest, "has searches messages, not names").WithHint("Leave out scope.")
	case search.InMessages && request.isSet():
		search.Chat, err = request.selector()
	}
	return search, err
}
