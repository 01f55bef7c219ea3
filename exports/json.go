package exports

import (
	"bytes"
	"context"
	"io"

	"github.com/goccy/go-json"

	"wamcp/domain"
)

// jsonFormat names the layout. Fields may be added under this name, and none changed or removed.
const jsonFormat = "wamcp.export/1"

// jsonHeading is all that comes before the messages.
type jsonHeading struct {
	Format string `json:"format" jsonschema:"enum=wamcp.export/1"`
	domain.Heading
}

// writeJSON writes the heading and then one message a line, so that memory stays constant.
// With encoding/json in place of goccy/go-json, an export takes over a third more processor time.
func writeJSON(ctx context.Context, w io.Writer, doc document) error {
	var chunk bytes.Buffer
	encoder := json.NewEncoder(&chunk)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(jsonHeading{jsonFormat, doc.head}); err != nil {
		return err
	}
	chunk.Truncate(chunk.Len() - len("\n}\n"))
	chunk.WriteString(",\n  \"messages\": [")
	encoder.SetIndent("", "")

	separator := "\n    "
	err := doc.each(ctx, func(e *domain.Entry) error {
		chunk.WriteString(separator)
		separator = ",\n    "
		if err := encoder.Encode(e); err != nil {
			return err
		}
		chunk.Truncate(chunk.Len() - len("\n"))
		_, err := chunk.WriteTo(w)
		return err
	})
	if err != nil {
		return err
	}
	chunk.WriteString("\n  ]")
	if doc.head.Redaction != nil { // only now are its counts whole
		chunk.WriteString(",\n  \"redaction\": ")
		if err := encoder.Encode(doc.head.Redaction); err != nil {
			return err
		}
		chunk.Truncate(chunk.Len() - len("\n"))
	}
	chunk.WriteString("\n}\n")
	_, err = chunk.WriteTo(w)
	return err
}
