package exports

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"reflect"
	"testing"
	"time"
	"unicode/utf8"

	"wamcp/domain"
)

var awkward = []string{"a", "ção", "👍🏽", `"`, `\`, "\n", "\t", "\x00", "\x1f", "\x7f", "<&>", "\u2028", "\xff", "\xe2\x82", "        "}

// invent fills v at random, and leaves a third of its parts empty.
func invent(random *rand.Rand, v reflect.Value) {
	switch {
	case v.Kind() == reflect.Struct && v.Type() != reflect.TypeFor[time.Time]():
		for _, field := range v.Fields() {
			if field.CanSet() {
				invent(random, field)
			}
		}
	case random.IntN(3) == 0:
	case v.Kind() == reflect.Struct:
		v.Set(reflect.ValueOf(time.Unix(random.Int64N(2e9), 0).In(time.FixedZone("", -3*3600))))
	case v.Kind() == reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		invent(random, v.Elem())
	case v.Kind() == reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), random.IntN(3), 3))
		for i := range v.Len() {
			invent(random, v.Index(i))
		}
	case v.Kind() == reflect.String:
		for range random.IntN(6) {
			v.SetString(v.String() + awkward[random.IntN(len(awkward))])
		}
	case v.Kind() == reflect.Bool:
		v.SetBool(true)
	case v.CanInt():
		v.SetInt(random.Int64())
	case v.CanFloat():
		v.SetFloat(random.NormFloat64() * 90)
	}
}

// The export has a faster encoder than the tools, and both must say the same of a message.
func TestTheJSONIsWhatTheStandardEncoderGives(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		var doc document
		var entry domain.Entry
		invent(random, reflect.ValueOf(&doc.head).Elem())
		invent(random, reflect.ValueOf(&entry).Elem())
		doc.entries = func(yield func(*domain.Entry, error) bool) { yield(&entry, nil) }
		whole := jsonExport{jsonHeading: jsonHeading{jsonFormat, doc.head}, Redaction: doc.head.Redaction}
		var written bytes.Buffer
		must(t, doc.each(t.Context(), func(e *domain.Entry) error { whole.Messages = append(whole.Messages, *e); return nil }))
		must(t, writeJSON(t.Context(), &written, doc))
		standard, err := json.Marshal(whole)
		must(t, err)

		var got, want any
		must(t, json.Unmarshal(written.Bytes(), &got))
		must(t, json.Unmarshal(standard, &want))
		if !reflect.DeepEqual(got, want) || !utf8.Valid(written.Bytes()) {
			t.Fatalf("got %s\nwant %s", written.Bytes(), standard)
		}
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
