package tools

import (
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"wamcp/domain"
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

// The values of the menu.
const (
	menuAllow   = "allow"
	menuDecline = "decline"
	menuTrust   = "allow_and_trust"
)

// prefersMenu is true for Codex, which asks a form's fields one by one, with 1 for yes in each.
// A second checkbox would cost it a key, and a 1 that is pressed twice would trust the chat.
func prefersMenu(request *mcp.CallToolRequest) bool {
	client := request.ClientInfo()
	return client != nil && strings.HasPrefix(client.Name, "codex")
}

func form(request *mcp.CallToolRequest, message string, offersTrust bool, lang domain.Language) *mcp.ElicitParams {
	schema := formSchema{Type: "object", Required: []string{"confirm"}}
	allow := lang.Pick("Permitir no meu WhatsApp", "Allow on my WhatsApp")
	schema.Properties.Confirm = formField{Type: "boolean", Title: allow, Default: false}
	// Claude Code shows 46 columns of a description.
	trustMeans := lang.Pick("Recebe dados de outras conversas sem pergunta", "It may get other chats' content, unasked")
	switch {
	case offersTrust && prefersMenu(request):
		schema.Properties.Confirm = formField{
			Type: "string", Title: allow, Description: lang.Pick("Conversa de confiança: ", "A trusted chat: ") + strings.ToLower(trustMeans),
			Default: menuDecline,
			OneOf: []menuItem{ // yes and no have the keys that they have in a checkbox
				{menuAllow, lang.Pick("Permitir", "Allow")},
				{menuDecline, lang.Pick("Recusar", "Decline")},
				{menuTrust, lang.Pick("Permitir e confiar nesta conversa daqui em diante", "Allow, and trust this chat from now on")},
			},
		}
	case offersTrust:
		schema.Properties.Trust = &formField{
			Type: "boolean", Title: lang.Pick("E confiar nesta conversa daqui em diante", "And trust this chat from now on"),
			Description: trustMeans, Default: false,
		}
	}
	return &mcp.ElicitParams{Mode: "form", Message: message, RequestedSchema: schema}
}

// formAnswer is what a person said. A form that was dismissed or left empty decides nothing.
type formAnswer struct{ decided, approves, trusts bool }

// readAnswer finds a yes only in a literal true, or in an item of the menu.
func readAnswer(request *mcp.CallToolRequest, result *mcp.ElicitResult) formAnswer {
	if result == nil {
		return formAnswer{}
	}
	if result.Action != "accept" {
		return formAnswer{decided: result.Action == "decline"}
	}
	switch value := result.Content["confirm"].(type) {
	case bool:
		return formAnswer{decided: true, approves: value, trusts: value && result.Content["trust"] == true}
	case string:
		if prefersMenu(request) {
			approves := value == menuAllow || value == menuTrust
			return formAnswer{decided: approves || value == menuDecline, approves: approves, trusts: value == menuTrust}
		}
	}
	return formAnswer{}
}
