package tools

import (
	"context"
	"fmt"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"wamcp/domain"
	"wamcp/domain/settings"
)

var settingsTool = define(spec{
	name: "whatsapp_settings", title: "Settings", scope: scopeByOp, checksSettings: true,
	// The assistant cannot undo a tightening, so hosts ask before this tool, or refuse it when nobody is there to ask.
	annotations: mcp.ToolAnnotations{IdempotentHint: true, DestructiveHint: new(true), OpenWorldHint: new(false)},
	description: "Reads settings, sets one, or with op open shows the user wamcp's page in their browser, where they link WhatsApp, approve, import and fix problems. " +
		"timezone, language and default_country can be changed freely. approval, read_only, read_allow, send_allow " +
		"and the rate limits can only be tightened, and only the user can loosen them again, on that page. whatsapp_status also reads them.",
}, usesConfig, settingsOp)

type settingsRequest struct {
	Op    string  `json:"op,omitempty" jsonschema:"enum=get,enum=set,enum=open,default=get"`
	Key   string  `json:"key,omitempty"`
	Value *string `json:"value,omitempty" jsonschema:"maxLength=20000"`
}

func (r settingsRequest) onlyReads() bool { return r.Op != "set" }

type settingsResult struct {
	// Settings holds each value as the text that would set it.
	Settings map[string]string `json:"settings,omitempty"`
	// Opened is the answer to op open. It never holds the page's address.
	Opened bool `json:"opened,omitempty"`
	domain.Advice
}

func settingsOp(ctx context.Context, c configCall, request settingsRequest) (result settingsResult, err error) {
	if request.Op == "open" {
		return openPage(c, request) // even with damaged settings, which the page can repair
	}
	if _, err := c.Policies.For(ctx); err != nil {
		return result, err
	}
	sets := request.Op == "set"
	if sets && (request.Value == nil || request.Key == "") || !sets && request.Value != nil && *request.Value != "" {
		return result, domain.Errorf(domain.InvalidRequest, "op set, key and value go together").WithHint("Give all three to change a setting, and no value to read.")
	}
	if sets {
		if err := c.Config.Set(ctx, request.Key, *request.Value, c.authority()); err != nil {
			return result, err
		}
		if ctx, err = c.Policies.Begin(ctx); err != nil { // so that the answer has the new value
			return result, err
		}
	}
	result.Hint = c.explainNoAccount(ctx, "")
	result.Settings, err = c.readSettings(ctx, request.Key)
	return result, err
}

// authority describes the caller for the record of changes, as far as wamcp can tell.
func (c configCall) authority() settings.Authority {
	if c.request == nil {
		return settings.ByAssistant + " or a script, through the call command"
	}
	if client := c.request.ClientInfo(); client != nil {
		return settings.ByAssistant + settings.Authority(fmt.Sprintf(" in %.60q", client.Name))
	}
	return settings.ByAssistant
}

// readSettings gives every setting, or the one named.
func (c readCall) readSettings(ctx context.Context, key string) (map[string]string, error) {
	listed, err := c.listSettings(ctx, key)
	values := map[string]string{}
	for _, setting := range listed {
		values[setting.Key] = setting.Value
	}
	return values, err
}
