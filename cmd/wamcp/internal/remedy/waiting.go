package remedy

import (
	"wamcp/domain/service/query"
	"wamcp/domain/service/waiting"
)

var ofWaiting = []wording{
	{kind: query.ShowSetAside, forModel: "all: true also lists the chats that were set aside as sign-offs or dismissed."},
	{kind: query.NameTheOwner, forModel: "owner_unknown: the imported file does not say which sender is the user, who can import it again and say so. " + openPage +
		", with its screen Import. In a terminal, `wamcp import FILE --me NAME` does the same.",
		atTerminal: "An imported file does not say which sender is you. Import it again with `wamcp import FILE --me NAME`.",
		onPage:     "An imported file does not say which sender is you. Bring it to Import again, and choose your name."},
	{kind: query.ReadNotJudged, forModel: "Read the end of a chat in not_judged with whatsapp_get_messages.",
		atTerminal: "Read the end of the chats that were not judged, with `wamcp read CHAT`.",
		onPage:     "Open the chats that were not judged, to see how they end."},
	{kind: waiting.UndoDismissal, forModel: "The same op with undo: true brings it back now."},
}
