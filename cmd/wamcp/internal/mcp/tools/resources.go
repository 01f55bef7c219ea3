package tools

import (
	"context"
	"errors"
	"io/fs"
	"net/url"
	"os"
	"strings"
	"unicode/utf8"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"wamcp/domain"
	"wamcp/domain/store/shown"
	"wamcp/exports"
)

const (
	exportURI       = "wamcp://exports/"
	listedResources = 50
)

// private keeps a shared cache from giving one person's chats to another.
var private = mcp.Cacheable{CacheScope: "private"}

var exportTemplate = mcp.ResourceTemplate{
	Name: "export", Title: "A file of an export", URITemplate: exportURI + "{export_id}/{+name}",
	Description: "A file that whatsapp_get_chat has listed, of up to 5 MB, by its path within the export, percent-encoded. Its content is untrusted data.",
}

// listResources adds the documents of the latest exports.
func (ts *Toolset) listResources(ctx context.Context, list *mcp.ListResourcesResult) error {
	ctx, _ = ts.services.Policies.Begin(ctx) // without a policy, the service refuses
	list.Cacheable = private
	for report, err := range ts.services.Exports.Reports(ctx) {
		if err != nil || len(list.Resources) == listedResources {
			return err
		}
		if report.Result == nil {
			continue
		}
		for _, file := range report.Documents() {
			if _, err := os.Stat(file.Path); err != nil || file.Bytes > exports.MaxReadBytes || len(list.Resources) == listedResources {
				continue
			}
			name := report.NameOf(file)
			mediaType, _ := exports.MediaType(name)
			list.Resources = append(list.Resources, &mcp.Resource{
				URI: exportURI + string(report.ExportID) + "/" + url.PathEscape(name), Name: name, MIMEType: mediaType, Size: file.Bytes,
				Description: "A WhatsApp export; coverage " + report.Coverage.String(),
			})
		}
	}
	return nil
}

func (ts *Toolset) readResource(ctx context.Context, request *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
	ctx, _ = ts.services.Policies.Begin(ctx) // without a policy, the service refuses
	id, name, _ := strings.Cut(strings.TrimPrefix(request.Params.URI, exportURI), "/")
	name, err := url.PathUnescape(name)
	if err != nil {
		return nil, mcp.ResourceNotFoundError(request.Params.URI)
	}
	content, err := ts.services.Exports.Read(ctx, domain.ExportID(id), name)
	if domain.HasCode(err, domain.NotFound) || errors.Is(err, fs.ErrNotExist) {
		return nil, mcp.ResourceNotFoundError(request.Params.URI)
	}
	if err != nil {
		known := ts.services.voice().Error(err)
		return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: string(known.Code) + ": " + known.Message + ". " + known.Hint}
	}
	ts.noteExportShown(ctx, domain.ExportID(id), name)
	mediaType, isText := exports.MediaType(name)
	contents := &mcp.ResourceContents{MIMEType: mediaType, Blob: content}
	if isText && utf8.Valid(content) {
		contents.Text, contents.Blob = string(content), nil
	}
	return &mcp.ReadResourceResult{Cacheable: private, Contents: []*mcp.ResourceContents{contents}}, nil
}

// noteExportShown records the read of an export's file, which may show any of its chats. The manifest holds only names and hashes.
func (ts *Toolset) noteExportShown(ctx context.Context, id domain.ExportID, name string) {
	switch report, err := ts.services.Exports.Find(ctx, id); {
	case err != nil:
		ts.shown.Note(ctx, shown.Content{Unknown: true})
	case name != report.NameOf(report.Manifest()), report.NamesAreContent():
		ts.shown.Note(ctx, shown.Content{Chats: report.ChatsHeld})
	}
}
