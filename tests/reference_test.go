package tests

import (
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"wamcp/domain/whatsapp/sandbox"
)

var update = flag.Bool("update", false, "write the generated and golden files again")

// schema is the part of JSON Schema that the tools use.
type schema struct {
	Type        string
	Description string
	Enum        []string
	Default     json.RawMessage
	Required    []string
	Items       *schema
	Properties  map[string]schema
}

func (w *world) schemaOf(published any) schema {
	return as[schema](w, request("%s", published))
}

// golden compares text with a file, or with -update writes it.
func (w *world) golden(path, text string) {
	w.Helper()
	if *update {
		w.ok(os.WriteFile(path, []byte(text), 0o600))
	}
	got, want := strings.Split(text, "\n"), strings.Split(w.textOf(path), "\n")
	if slices.Equal(got, want) {
		return
	}
	for _, line := range want {
		if !slices.Contains(got, line) {
			w.Logf("- %s", line)
		}
	}
	for _, line := range got {
		if !slices.Contains(want, line) {
			w.Logf("+ %s", line)
		}
	}
	w.Errorf("%s differs. If the change is meant, and breaks nothing that a release offered, run this test with -update", path)
}

func codeList(names []string) string { return "`" + strings.Join(names, "`, `") + "`" }

func (s schema) values() string {
	switch {
	case s.Items != nil:
		return "list of " + s.Items.values()
	case s.Enum != nil:
		return codeList(s.Enum)
	}
	return s.Type
}

func TestToolReferenceIsCurrent(t *testing.T) {
	const page, marker = "../docs/tools.md", "<!-- Made from the schemas by: go test ./tests -run TestToolReference -update -->\n"
	w := newWorld(t, sandbox.Options{})
	tools := w.serve().tools
	var text strings.Builder
	head, _, _ := strings.Cut(w.textOf(page), marker)
	text.WriteString(head + marker)
	for _, name := range slices.Sorted(maps.Keys(tools)) {
		fmt.Fprintf(&text, "\n### %s\n\n%s\n", name, tools[name].Description)
		fields := w.schemaOf(tools[name].InputSchema).Properties["request"]
		if len(fields.Properties) > 0 {
			text.WriteString("\n| Field | Values | Default | Notes |\n|---|---|---|---|\n")
		}
		for _, field := range slices.Sorted(maps.Keys(fields.Properties)) {
			rule := fields.Properties[field]
			fallback := strings.Trim(string(rule.Default), `"`)
			if slices.Contains(fields.Required, field) {
				fallback = "required"
			}
			fmt.Fprintf(&text, "| `%s` | %s | %s | %s |\n", field, rule.values(), fallback, strings.ReplaceAll(rule.Description, "|", `\|`))
		}
		if results := w.schemaOf(tools[name].OutputSchema).Properties; results != nil {
			delete(results, "error")
			fmt.Fprintf(&text, "\nResult: %s.\n", codeList(slices.Sorted(maps.Keys(results))))
		}
	}
	w.golden(page, text.String())
}

// lines gives one line for each field and each of its values, so that a line that goes is a promise broken.
func (s schema) lines(path string) []string {
	all := []string{strings.TrimSpace(fmt.Sprint(path, " ", cmp.Or(s.Type, "any"), " ", string(s.Default)))}
	for _, value := range s.Enum {
		all = append(all, path+" = "+value)
	}
	if s.Items != nil {
		all = append(all, s.Items.lines(path+"[]")...)
	}
	for _, name := range slices.Sorted(maps.Keys(s.Properties)) {
		field := s.Properties[name].lines(path + "." + name)
		if slices.Contains(s.Required, name) {
			field[0] += " required"
		}
		all = append(all, field...)
	}
	return all
}

func TestToolSchemasAreAsPublished(t *testing.T) {
	w := newWorld(t, sandbox.Options{})
	tools := w.serve().tools
	var lines []string
	for _, name := range slices.Sorted(maps.Keys(tools)) {
		lines = append(lines, w.schemaOf(tools[name].InputSchema).lines(name)...)
		lines = append(lines, w.schemaOf(tools[name].OutputSchema).lines(name+":result")...)
	}
	w.golden("testdata/tools.golden", strings.Join(lines, "\n")+"\n")
}

func TestEverySettingAndCommandIsDocumented(t *testing.T) {
	w := newWorld(t, sandbox.Options{})
	settings, commands := w.textOf("../docs/settings.md"), w.textOf("../docs/commands.md")
	for key := range w.serve().call("settings", `{}`).Settings {
		if !strings.Contains(settings, "`"+key+"`") {
			t.Errorf("docs/settings.md lacks %s", key)
		}
	}
	listed := regexp.MustCompile(`(?m)^  ([a-z]+)  `).FindAllStringSubmatch(w.run("--help"), -1)
	w.equal("the help lists commands", len(listed) > 10, true)
	for _, command := range listed {
		if command[1] != "help" && !strings.Contains(commands, "`"+command[1]) {
			t.Errorf("docs/commands.md lacks %s", command[1])
		}
	}
}
