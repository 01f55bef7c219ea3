package exporting

import (
	"strconv"

	"wamcp/cmd/wamcp/internal/web/local"
	"wamcp/cmd/wamcp/internal/web/local/chatpick"
	"wamcp/domain/service/history"
	"wamcp/exports"
)

// previewView is what an export would hold.
type previewView struct {
	exports.Preview
	Request exports.Request
	Held    totals
	// Hides is set if something is to be hidden, which the preview still shows.
	Hides bool
}

// showPreview answers the form with what it selects, from after its first "skip" messages. The script asks for the part alone.
func (s screens) showPreview(r *local.Request) error {
	c, err := readChoices(r)
	if err != nil {
		return err
	}
	skip, _ := strconv.Atoi(r.PostFormValue("skip")) // none is the start
	view := previewView{Request: c.request, Hides: c.hides()}
	if view.Preview, err = s.exports.PreviewAfter(history.AsStored(r.Context()), c.selectors, c.request, skip); err != nil {
		return err
	}
	view.Held = totals{view.Totals, c.request.Format, r.Words}
	if r.PostForm.Has("part") {
		return r.RenderPart("preview", view, previewPage, exportParts, chatpick.Template)
	}
	return r.Render(local.Exports, view, previewPage, exportParts, chatpick.Template)
}

// IsOfFiles reports whether Messages are those of the attachments alone.
func (v previewView) IsOfFiles() bool { return v.Request.Format == exports.Files }

// IsPaged reports whether the messages after these can be asked for.
func (v previewView) IsPaged() bool { return !v.Request.AllChats && !v.IsOfFiles() }

// First and Last are the numbers of the messages shown.
func (v previewView) First() int { return v.Messages[0].Number }
func (v previewView) Last() int  { return v.Messages[len(v.Messages)-1].Number }

// StartsChat reports whether the message at an index is the first shown of one of several chats.
func (v previewView) StartsChat(i int) bool {
	return v.Messages[i].ChatID != "" && (i == 0 || v.Messages[i-1].ChatID != v.Messages[i].ChatID)
}
