// Package demo does wamcp's main job on the sandbox, through an MCP client, and tells what happens.
package demo

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"wamcp/actions"
	"wamcp/cmd/wamcp/internal/admin/launch"
	"wamcp/cmd/wamcp/internal/app"
	"wamcp/cmd/wamcp/internal/mcp/tools"
	"wamcp/domain"
	"wamcp/domain/text"
	"wamcp/domain/whatsapp/sandbox"
	"wamcp/exports"
	"wamcp/exports/wording"
)

type demo struct {
	ctx     context.Context
	sandbox *app.Sandbox
	client  *mcp.ClientSession
	out     io.Writer
	words   wording.Words
}

// request holds the fields that the demo uses, of any tool.
type request struct {
	Op               string          `json:"op,omitempty"`
	Selector         string          `json:"selector,omitempty"`
	Period           string          `json:"period,omitempty"`
	Order            string          `json:"order,omitempty"`
	Format           exports.Format  `json:"format,omitempty"`
	Text             string          `json:"text,omitempty"`
	ActionID         domain.ActionID `json:"action_id,omitempty"`
	ConfirmationText string          `json:"confirmation_text,omitempty"`
}

// Run links s, reads, exports into a folder and sends. It fails if a promise is not kept.
func Run(ctx context.Context, s *app.Sandbox, out io.Writer, language domain.Language, folder string) error {
	d := &demo{ctx: ctx, sandbox: s, out: out, words: wording.In(language)}
	d.say("This is a simulated WhatsApp. Every person and message is invented.\n\n1. Link")
	synced, err := s.Link(ctx)
	if err != nil {
		return err
	}
	d.say("   The phone scanned the QR code and sent %d messages in %d chats.", synced.Messages, synced.Chats)

	toolset, err := tools.From(s.App)
	if err != nil {
		return err
	}
	serverEnd, clientEnd := mcp.NewInMemoryTransports()
	if _, err := toolset.Server("demo").Connect(ctx, serverEnd, nil); err != nil {
		return err
	}
	if d.client, err = mcp.NewClient(&mcp.Implementation{Name: "demo"}, nil).Connect(ctx, clientEnd, nil); err != nil {
		return err
	}
	defer d.client.Close()
	if err := d.read(); err != nil {
		return err
	}
	if err := d.export(folder); err != nil {
		return err
	}
	return d.send()
}

func (d *demo) read() error {
	d.say("\n2. Read by period")
	var page struct {
		Period   domain.Period
		Coverage domain.Coverage
		Messages []domain.Message
	}
	if err := d.call("whatsapp_get_messages", request{Selector: sandbox.AnaLimaName, Period: "últimos 7 dias", Order: "oldest"}, &page); err != nil {
		return err
	}
	for _, m := range page.Messages {
		if holds := d.words.Describe(m); holds != "" {
			m.Text = fmt.Sprintf("[%s] %s", holds, m.Text)
		}
		fmt.Fprintf(d.out, "   %s %s: %s\n", m.Time.Format("02/01 15:04"), m.Sender, text.Excerpt(m.Text, 70))
	}
	d.say("   From %s to %s; %s.", page.Period.From.Format(time.RFC3339), page.Period.To.Format(time.RFC3339), d.words.Completeness(page.Coverage))
	return nil
}

func (d *demo) export(folder string) error {
	d.say("\n3. Export a group")
	for _, format := range []exports.Format{exports.JSON, exports.PDF} {
		var report exports.Report
		if err := d.call("whatsapp_get_chat", request{Selector: sandbox.CondoName, Period: "últimos 30 dias", Format: format}, &report); err != nil {
			return err
		}
		if report.Result == nil {
			return fmt.Errorf("the export is %s: %w", report.Status, report.Failure)
		}
		copied, err := report.CopyTo(d.ctx, exports.Destination{Path: folder})
		if errors.Is(err, exports.ErrExists) {
			if folder, err = os.MkdirTemp(folder, "wamcp-demo-"); err == nil {
				copied, err = report.CopyTo(d.ctx, exports.Destination{Path: folder})
			}
		}
		if err != nil {
			return err
		}
		d.say("   %d messages; %s.\n   %s", report.MessageCount, d.words.Completeness(report.Coverage), copied.Files[0].Path)
	}
	return nil
}

func (d *demo) send() error {
	d.say("\n4. Send, at most once")
	var action actions.Action
	if err := d.call("whatsapp_send_message", request{Selector: sandbox.AnaLimaName, Text: "Combinado! Levo o bolo às 15h 🎂"}, &action); err != nil {
		return err
	}
	d.say("   %s to %s: %q. Frames at the server: %d.", action.Status, action.Target.Phone, action.Preview, d.frames())
	confirmation := request{Op: "confirm", ActionID: action.ID, ConfirmationText: action.ConfirmationPhrase}
	for range 2 {
		if err := d.call("whatsapp_send_message", confirmation, &action); err != nil {
			return err
		}
		d.say("   %s, replayed: %t. Frames at the server: %d.", action.Status, action.Replayed, d.frames())
	}
	if !action.Sent || !action.Replayed || d.frames() != 1 {
		return fmt.Errorf("two confirmations gave %d frames and the status %s", d.frames(), action.Status)
	}
	d.say("   The second confirmation sent nothing.\n\nTo let an assistant try this account: %s\nTo link your own: %s",
		launch.Command("serve", "--sandbox"), launch.Command("auth"))
	return nil
}

func (d *demo) frames() (n int) {
	for _, sent := range d.sandbox.Server.Sent() {
		n += sent.Frames
	}
	return n
}

func (d *demo) call(tool string, r request, result any) error {
	encoded, err := json.Marshal(r)
	if err != nil {
		return err
	}
	fmt.Fprintf(d.out, "   > %s %s\n", tool, encoded)
	answer, err := d.client.CallTool(d.ctx, &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(`{"request":` + string(encoded) + `}`)})
	if err != nil {
		return err
	}
	text := answer.Content[0].(*mcp.TextContent).Text
	if answer.IsError {
		return fmt.Errorf("%s failed: %s", tool, text)
	}
	return json.Unmarshal([]byte(text), result)
}

func (d *demo) say(message text.Message, args ...any) {
	fmt.Fprintln(d.out, d.words.T(message, args...))
}
