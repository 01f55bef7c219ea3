package exports

import (
	"bytes"
	"encoding/json"
	"flag"
	"os"
	"testing"

	"github.com/invopop/jsonschema"
)

var update = flag.Bool("update", false, "rewrite docs/export.schema.json")

// JSONExport is what writeJSON writes piece by piece.
type JSONExport struct {
	jsonHeading
	Messages []entry `json:"messages" jsonschema_description:"Oldest first"`
}

func TestThePublishedSchemaIsCurrent(t *testing.T) {
	const path = "../docs/export.schema.json"
	schema := (&jsonschema.Reflector{Anonymous: true, ExpandedStruct: true, AllowAdditionalProperties: true}).Reflect(JSONExport{})
	schema.Title, schema.Description = jsonFormat, "A chat exported by wamcp. Later releases may add fields, and change or remove none."
	want, err := json.MarshalIndent(schema, "", "  ")
	if want = append(want, '\n'); err == nil && *update {
		err = os.WriteFile(path, want, 0o644)
	}
	if err != nil {
		t.Fatal(err)
	}
	got, err := os.ReadFile(path)
	if err != nil || !bytes.Equal(bytes.ReplaceAll(got, []byte("\r"), nil), want) {
		t.Errorf("%s is out of date (%v); run: go test ./exports -update", path, err)
	}
}
