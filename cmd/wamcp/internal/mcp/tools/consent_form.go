package tools

import (
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"wamcp/actions"
	"wamcp/domain"
	"wamcp/domain/text"
)

// formSchema has one required field, because some hosts accept a form by themselves if it needs no input.
type formSchema struct {
	Type       string `json:"type"`
	Properties struct {
		Confirm formField  `json:"confirm"`
		Trust   *formField `json:"trust,omitempty"`
	} `json:"properties"`
	Required []string `json:"required"`
}

// formField is a checkbox or a menu. It is preset to no: with no default, Codex preselects yes.
type formField struct {
	Type        string     `json:"type"`
	Title       string     `json:"title"`
	Description string     `json:"description,omitempty"`
	OneOf       []menuItem `json:"oneOf,omitempty"`
	Default     any        `json:"default"`
}

type menuItem struct {
	Value string `json:"const"`
	Title string `json:"title"`
}

const (
	menuAllow   = "allow"
	menuDecline = "decline"
	menuTrust   = "allow_and_trust"
)

func isCodex(client *mcp.Implementation) bool {
	return client != nil && strings.HasPrefix(client.Name, "codex")
}

func form(request *mcp.CallToolRequest, message string, offersTrust bool, lang domain.Language) *mcp.ElicitParams {
	schema := formSchema{Type: "object", Required: []string{"confirm"}}
	allow := text.T(lang, "Allow on my WhatsApp")
	schema.Properties.Confirm = formField{Type: "boolean", Title: allow, Default: false}
	// Claude Code shows 46 columns of a description.
	trustMeans := text.T(lang, "It may get other chats' content, unasked")
	switch {
	case offersTrust && isCodex(request.ClientInfo()):
		// Codex asks a form's fields one by one, with 1 for yes in each. With a second checkbox,
		// pressing 1 twice by accident would trust the chat.
		schema.Properties.Confirm = formField{
			Type: "string", Title: allow, Description: text.T(lang, "A trusted chat: ") + strings.ToLower(trustMeans),
			Default: menuDecline,
			OneOf: []menuItem{ // 1 is yes and 2 is no, as for a checkbox
				{menuAllow, text.T(lang, "Allow")},
				{menuDecline, text.T(lang, "Decline")},
				{menuTrust, text.T(lang, "Allow, and trust this chat from now on")},
			},
		}
	case offersTrust:
		schema.Properties.Trust = &formField{
			Type: "boolean", Title: text.T(lang, "And trust this chat from now on"),
			Description: trustMeans, Default: false,
		}
	}
	return &mcp.ElicitParams{Mode: "form", Message: message, RequestedSchema: schema}
}

// readAnswer finds a yes only in a literal true, or in an item of the menu. A form that was dismissed or left empty decides nothing.
func readAnswer(request *mcp.CallToolRequest, result *mcp.ElicitResult) (decision actions.Decision, decided bool) {
	if result == nil || result.Action != "accept" {
		return decision, result != nil && result.Action == "decline"
	}
	switch value := result.Content["confirm"].(type) {
	case bool:
		return actions.Decision{Approves: value, Trusts: value && result.Content["trust"] == true}, true
	case string:
		decision = actions.Decision{Approves: value == menuAllow || value == menuTrust, Trusts: value == menuTrust}
		return decision, isCodex(request.ClientInfo()) && (decision.Approves || value == menuDecline)
	}
	return decision, false
}
