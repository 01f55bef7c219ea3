package exports

import (
	"bytes"
	"encoding/json"
	"flag"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/invopop/jsonschema"

	"wamcp/domain"
)

var update = flag.Bool("update", false, "rewrite docs/export.schema.json")

// jsonExport is what writeJSON writes piece by piece.
type jsonExport struct {
	jsonHeading
	Messages  []domain.Entry    `json:"messages" jsonschema_description:"Oldest first; in a dossier, chat by chat"`
	Redaction *domain.Redaction `json:"redaction,omitempty" jsonschema_description:"What was removed from this file, and how often"`
}

func TestThePublishedSchemaIsCurrent(t *testing.T) {
	const path = "../docs/export.schema.json"
	reflector := jsonschema.Reflector{Anonymous: true, ExpandedStruct: true, AllowAdditionalProperties: true, Namer: func(t reflect.Type) string {
		return strings.Replace(t.Name(), "Entry", "Message", 1)
	}}
	schema := reflector.Reflect(jsonExport{})
	for _, kind := range domain.MessageTypes {
		property := schema.Definitions["Message"].Properties.Value("type")
		property.Examples = append(property.Examples, kind) // not an enum, since types may be added
	}
	for _, neverExported := range []string{"starred", "labels", "more_reactions"} {
		schema.Definitions["Message"].Properties.Delete(neverExported)
	}
	for _, neverExported := range []string{"approximate", "read_as"} {
		schema.Definitions["Period"].Properties.Delete(neverExported)
	}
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
