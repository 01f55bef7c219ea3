package exports

import (
	"bytes"
	"context"
	"encoding/json"
	"io"

	"wamcp/domain"
)

// jsonFormat names the layout. Fields may be added under this name, and none changed or removed.
const jsonFormat = "wamcp.export/1"

// writeJSON writes the heading and then a message a line, so that memory stays constant.
func writeJSON(ctx context.Context, w io.Writer, doc document, _ *Result) error {
	var chunk bytes.Buffer
	encoder := json.NewEncoder(&chunk)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(struct {
		Format string `json:"format"`
		domain.Heading
	}{jsonFormat, doc.head})
	if err != nil {
		return err
	}
	chunk.Truncate(chunk.Len() - len("\n}\n"))
	chunk.WriteString(",\n  \"messages\": [")
	encoder.SetIndent("", "")

	separator := "\n    "
	for message, err := range doc.messages {
		if err != nil {
			return err
		}
		chunk.WriteString(separator)
		separator = ",\n    "
		if err := encoder.Encode(&message); err != nil {
			return err
		}
		chunk.Truncate(chunk.Len() - len("\n"))
		if _, err := chunk.WriteTo(w); err != nil {
			return err
		}
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	chunk.WriteString("\n  ]\n}\n")
	_, err = chunk.WriteTo(w)
	return err
}
