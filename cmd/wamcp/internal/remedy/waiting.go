package remedy

import (
	"wamcp/domain/service/query"
	"wamcp/domain/service/waiting"
)

var ofWaiting = []wording{
	{kind: query.ShowSetAside, text: "all: true also lists the chats that were set aside as sign-offs or dismissed."},
	{kind: query.NameTheOwner, text: "owner_unknown: the imported file does not say which sender is the user, who can import it again with `wamcp import FILE --me NAME`."},
	{kind: query.ReadNotJudged, text: "Read the end of a chat in not_judged with whatsapp_get_messages."},
	{kind: waiting.UndoDismissal, text: "The same op with undo: true brings it back now."},
}
