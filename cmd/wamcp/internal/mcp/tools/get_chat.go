package tools

import (
	"context"

	"github.com/invopop/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"wamcp/domain"
	"wamcp/exports"
)

var getChatTool = define(spec{
	name: "whatsapp_get_chat", title: "Export a chat", scope: readScope,
	annotations: mcp.ToolAnnotations{DestructiveHint: new(false), OpenWorldHint: new(false)},
	description: "Exports a chat to a file that states its coverage, with a SHA-256 manifest, first asking the user's phone for older messages. " +
		"Returns paths, the document's first, not the messages. If status is running, wait with whatsapp_jobs.",
}, usesExports, getChat)

type getChatRequest struct {
	chatRef
	periodField
	Format       exports.Format `json:"format,omitempty" jsonschema:"default=json"`
	Backfill     bool           `json:"backfill,omitempty" jsonschema:"default=true" jsonschema_description:"Ask the phone for what the archive lacks; default true"`
	MaxMessages  int            `json:"max_messages,omitempty" jsonschema:"minimum=1" jsonschema_description:"The newest are kept. Default 1000000"`
	MaxSeconds   int            `json:"max_seconds,omitempty" jsonschema:"minimum=1,maximum=86400" jsonschema_description:"Time for asking the phone, again for media and again for transcribing; default 300"`
	IncludeMedia *bool          `json:"include_media,omitempty" jsonschema_description:"Bundle the original files; a pdf then shows photos, and html plays audio. Default true only for html"`
	Transcribe   bool           `json:"transcribe,omitempty" jsonschema_description:"First transcribe the audio, up to 200 recordings"`
	MaxPartMB    float64        `json:"max_part_mb,omitempty" jsonschema_description:"Split the document into volumes of at most this size"`
	Participants domain.Listing `json:"participants,omitempty" jsonschema:"enum=authors,enum=all,default=authors" jsonschema_description:"all also lists a group's silent members"`
	AttachJSON   bool           `json:"attach_json,omitempty" jsonschema_description:"Embed the JSON in a pdf"`
}

func (getChatRequest) JSONSchemaExtend(s *jsonschema.Schema) {
	field := s.Properties.Value("format")
	for _, format := range exports.Formats {
		field.Enum = append(field.Enum, string(format.Name))
	}
}

func getChat(ctx context.Context, c exportCall, request getChatRequest) (exports.LinkedReport, error) {
	selector, err := request.selector()
	if err != nil {
		return exports.LinkedReport{}, err
	}
	id, err := c.Exports.Start(ctx, exports.OneChat(selector), exports.Request{
		PeriodText: request.Period, Format: request.Format, Backfill: request.Backfill, MaxMessages: request.MaxMessages, MaxSeconds: request.MaxSeconds,
		IncludeMedia: request.IncludeMedia, Transcribe: request.Transcribe, MaxPartMB: request.MaxPartMB,
		Participants: request.Participants, AttachJSON: request.AttachJSON,
	})
	if err != nil {
		return exports.LinkedReport{}, err
	}
	report, err := c.Exports.Wait(ctx, id, waitTimeout, c.showProgress)
	linked := report.WithLinks(c.remote)
	linked.Advice = domain.Advice{Hint: c.explainNoAccount(ctx, c.voice().Say(linked.Advice))}
	return linked, err
}
