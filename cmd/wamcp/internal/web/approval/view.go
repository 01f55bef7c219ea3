package approval

import (
	_ "embed"
	"net/http"
	"strings"
	"time"

	"wamcp/actions"
	"wamcp/cmd/wamcp/internal/admin/question"
	"wamcp/cmd/wamcp/internal/web/page"
	"wamcp/domain"
	"wamcp/domain/phone"
	"wamcp/domain/text"
)

// Facts defines the template "facts": all that a person must see of an action before a yes. Its dot is a [View].
//
//go:embed facts.html
var Facts page.Template

// View is an action as a page shows it.
type View struct {
	question.Question
	// Player is "image", "audio" or "video" for an attachment that the page can show.
	Player string
	// FileName is the attachment's, on one line.
	FileName string
	// AttachmentAt is the address at which the page calls [ServeAttachment].
	AttachmentAt string
}

// ViewOf words an action for a page.
func ViewOf(action actions.Action, lang domain.Language, attachmentAt string) View {
	v := View{Question: question.About(action, lang), AttachmentAt: attachmentAt}
	v.From, v.Identity = phone.Readable(v.From), phone.Readable(v.Identity)
	if action.Attachment != nil {
		v.FileName = text.OneLine(action.Attachment.Name)
		v.Player, _, _ = strings.Cut(page.PlayableType(action.Attachment.Mime), "/")
	}
	return v
}

// ServeAttachment answers with the very bytes that a pending action will send.
func ServeAttachment(w http.ResponseWriter, r *http.Request, ledger Ledger, action actions.Action) error {
	file, err := ledger.OpenAttachment(action.ID)
	if err != nil {
		return err
	}
	defer file.Close()
	if mediaType := page.PlayableType(action.Attachment.Mime); mediaType != "" {
		page.AsMedia(w, mediaType)
	} else {
		page.AsDownload(w, text.OneLine(action.Attachment.Name))
	}
	http.ServeContent(w, r, "", time.Time{}, file)
	return nil
}
