package tools

import (
	"context"
	"slices"

	"github.com/invopop/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"wamcp/domain"
	"wamcp/exports"
)

var getChatTool = define(spec{
	name: "whatsapp_get_chat", title: "Export chats, chosen messages or files", scope: readScope,
	results:     []any{exports.LinkedReport{}, exports.Preview{}},
	annotations: mcp.ToolAnnotations{DestructiveHint: new(false), OpenWorldHint: new(false)},
	description: "Exports chats to files that state their coverage, with a SHA-256 manifest, first asking the user's phone for older messages. " +
		"query and sender, or message_ids, export only those messages; no search is needed first. " +
		"format files downloads only the attachments, in a folder for each chat. " +
		"Returns paths, the document's first, not the messages. If status is running, wait with whatsapp_jobs. Only the user can sign a pdf, on wamcp's page.",
}, usesExports, getChat)

type getChatRequest struct {
	chatRef
	Selectors []string `json:"selectors,omitempty" jsonschema:"maxItems=100" jsonschema_description:"Several chats (names or IDs) in one document"`
	AllChats  bool     `json:"all_chats,omitempty" jsonschema_description:"Every chat of the period, a folder for each"`
	periodField
	MessageIDs []domain.MessageID `json:"message_ids,omitempty" jsonschema_description:"Of any chats; name none"`
	Query      string             `json:"query,omitempty" jsonschema:"maxLength=500" jsonschema_description:"As in whatsapp_find, but every word must match"`
	Sender     string             `json:"sender,omitempty" jsonschema:"maxLength=300"`
	Context    int                `json:"context,omitempty" jsonschema:"minimum=0" jsonschema_description:"Messages to add on each side of those chosen"`
	DryRun     bool               `json:"dry_run,omitempty" jsonschema_description:"Only count and show the selection"`

	Format     exports.Format       `json:"format,omitempty" jsonschema:"default=json"`
	Types      []domain.MessageType `json:"types,omitempty" jsonschema:"maxItems=20,enum=image,enum=video,enum=audio,enum=document,enum=sticker" jsonschema_description:"For files"`
	Extensions []string             `json:"extensions,omitempty" jsonschema:"maxItems=50" jsonschema_description:"For files, like xml"`

	Redact       []domain.RedactionKind `json:"redact,omitempty" jsonschema:"maxItems=10" jsonschema_description:"What to remove everywhere"`
	RedactPeople []string               `json:"redact_people,omitempty" jsonschema:"maxItems=100" jsonschema_description:"People to replace with pseudonyms"`
	RedactText   []string               `json:"redact_text,omitempty" jsonschema:"maxItems=100"`

	Backfill     bool           `json:"backfill,omitempty" jsonschema:"default=true" jsonschema_description:"Ask the phone for what the archive lacks; default true"`
	MaxMessages  int            `json:"max_messages,omitempty" jsonschema:"minimum=1" jsonschema_description:"The newest are kept. Default 1000000"`
	MaxSeconds   int            `json:"max_seconds,omitempty" jsonschema:"minimum=1,maximum=86400" jsonschema_description:"For each of phone, media and transcribing; default 300"`
	IncludeMedia *bool          `json:"include_media,omitempty" jsonschema_description:"Bundle the original files, which are never redacted; a pdf then shows photos. Default true only for unredacted html"`
	Transcribe   bool           `json:"transcribe,omitempty" jsonschema_description:"First transcribe the audio, up to 200 recordings"`
	MaxPartMB    float64        `json:"max_part_mb,omitempty" jsonschema_description:"Split the document into volumes of at most this size"`
	Participants domain.Listing `json:"participants,omitempty" jsonschema:"enum=authors,enum=all,default=authors" jsonschema_description:"all also lists a group's silent members"`
	AttachJSON   bool           `json:"attach_json,omitempty" jsonschema_description:"Embed the JSON in a pdf"`
	Zip          bool           `json:"zip,omitempty" jsonschema_description:"Also pack it all in one file"`
	Timestamp    bool           `json:"timestamp,omitempty" jsonschema_description:"RFC 3161; needs the setting timestamp_url"`
}

func (getChatRequest) JSONSchemaExtend(s *jsonschema.Schema) {
	field := s.Properties.Value("format")
	for _, format := range exports.Formats {
		field.Enum = append(field.Enum, string(format.Name))
	}
	kinds := s.Properties.Value("redact").Items
	for _, kind := range domain.RedactionKinds {
		kinds.Enum = append(kinds.Enum, string(kind))
	}
}

// names lists the chats and people that the request names. A chat that is named beside selectors comes first.
func (r getChatRequest) names() (exports.Selectors, error) {
	names := exports.Selectors{Chats: r.Selectors, Sender: r.Sender, Redacted: r.RedactPeople}
	if !r.isSet() && (len(r.Selectors) > 0 || r.AllChats || len(r.MessageIDs) > 0) {
		return names, nil
	}
	first, err := r.selector()
	names.Chats = slices.Concat([]string{first}, r.Selectors)
	return names, err
}

func (r getChatRequest) export() exports.Request {
	return exports.Request{
		AllChats:  r.AllChats,
		Selection: exports.Selection{MessageIDs: r.MessageIDs, Query: r.Query, Context: r.Context},
		Redact:    exports.RedactionRules{Kinds: r.Redact, Texts: r.RedactText},
		Format:    r.Format, Types: r.Types, Extensions: r.Extensions,
		PeriodText: r.Period, Backfill: r.Backfill, MaxMessages: r.MaxMessages, MaxSeconds: r.MaxSeconds,
		IncludeMedia: r.IncludeMedia, Transcribe: r.Transcribe, MaxPartMB: r.MaxPartMB,
		Participants: r.Participants, AttachJSON: r.AttachJSON, Zip: r.Zip, Timestamp: r.Timestamp,
	}
}

func getChat(ctx context.Context, c exportCall, request getChatRequest) (any, error) {
	names, err := request.names()
	if err != nil {
		return nil, err
	}
	if request.DryRun {
		return previewExport(ctx, c, names, request.export())
	}
	id, err := c.Exports.Start(ctx, names, request.export())
	if err != nil {
		return nil, err
	}
	report, err := c.Exports.Wait(ctx, id, waitTimeout, c.showProgress)
	if err == nil && report.Failure != nil {
		return nil, report.Failure
	}
	linked := c.showExport(report)
	linked.Advice = domain.Advice{Hint: c.explainNoAccount(ctx, c.voice().Say(linked.Advice))}
	return linked, err
}

// showExport adds a report's links, and names no more of its files than fit in a page. The manifest lists them all.
func (c readCall) showExport(report exports.Report) exports.LinkedReport {
	const lastKept = 2 // the manifest, and its timestamp if it has one
	linked := report.WithLinks(c.remote)
	for linked.LinkedResult != nil && len(linked.Files) > 1+lastKept && sizeOf(linked) > maxBudget-reserve {
		end := len(linked.Files) - lastKept
		linked.Files = slices.Delete(linked.Files, end-1, end)
		linked.MoreFiles++
	}
	return linked
}
