package hosts

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"wamcp/cmd/wamcp/internal/admin/launch"
	"wamcp/domain"
)

// server is one entry of a client's file.
type server struct {
	// words are the program and its arguments. A server that is reached by URL has none.
	words []string
	env   map[string]string
	// fields is the whole entry, by key.
	fields map[string]json.RawMessage
}

// servers reads the entries of a document by name.
func (c Client) servers(text string) (map[string]server, error) {
	data, err := c.syntax.toJSON(text)
	if err != nil {
		return nil, err
	}
	var top, section map[string]json.RawMessage
	if json.Unmarshal(data, &top) != nil || top == nil {
		return nil, errors.New("it is not an object of settings")
	}
	if raw, present := top[c.section]; present && json.Unmarshal(raw, &section) != nil {
		return nil, fmt.Errorf("its %s does not hold servers by name", c.section)
	}
	servers := map[string]server{}
	for name, raw := range section {
		servers[name] = c.decode(raw)
	}
	return servers, nil
}

// decode gives no words for an entry of another shape, such as a server that is reached by URL.
func (c Client) decode(raw json.RawMessage) (s server) {
	var variables struct{ Env, Environment map[string]string }
	_ = json.Unmarshal(raw, &variables) // despite an error, the values that are strings are read
	_ = json.Unmarshal(raw, &s.fields)
	var joined struct{ Command []string }
	var split struct {
		Command *string
		Args    []string
	}
	switch {
	case c.commandIsList && json.Unmarshal(raw, &joined) == nil:
		return server{joined.Command, variables.Environment, s.fields}
	case !c.commandIsList && json.Unmarshal(raw, &split) == nil && split.Command != nil:
		return server{append([]string{*split.Command}, split.Args...), variables.Env, s.fields}
	}
	return s
}

// flagAt returns the index of the word that holds a flag's value, or -1, and what stands before the value in that word.
func flagAt(words []string, flag string) (at int, prefix string) {
	for i, word := range slices.Backward(words) {
		switch {
		case strings.HasPrefix(word, flag+"="):
			return i, flag + "="
		case word == flag && i+1 < len(words):
			return i + 1, ""
		}
	}
	return -1, ""
}

// startsDirectly reports whether words are wamcp's own, as opposed to those of a wrapper such as docker.
func startsDirectly(words []string) bool {
	return slices.Contains(words, "serve") && len(words) > 1 && (words[1] == "serve" || strings.HasPrefix(words[1], "--"))
}

const sandboxFlag = "--sandbox"

// commandLine returns the words that start the target. It keeps the other flags of an old entry, so that a --read-only is never lost.
func commandLine(t launch.Target, old []string) []string {
	words := []string{t.Binary, "serve"}
	if startsDirectly(old) {
		words = slices.Concat(words[:1], old[1:])
	} else if i := slices.Index(old, "serve"); i >= 0 {
		words = append(words, old[i+1:]...)
	}
	if t.Sandbox {
		return append(slices.DeleteFunc(words, func(word string) bool { return word == sandboxFlag }), sandboxFlag)
	}
	for flag := range slices.Chunk(t.Flags(), 2) {
		if at, prefix := flagAt(words, flag[0]); at >= 0 {
			words[at] = prefix + flag[1]
		} else {
			words = append(words, flag...)
		}
	}
	return words
}

func (c Client) fields(words []string) (fields []field) {
	if c.transport != "" {
		fields = append(fields, field{"type", quote(c.transport)})
	}
	if c.commandIsList {
		return append(fields, field{"command", list(words)})
	}
	return append(fields, field{"command", quote(words[0])}, field{"args", list(words[1:])})
}

// variableIn returns the first part of words that the client would replace.
func (c Client) variableIn(words ...string) string {
	return regexp.MustCompile(c.variablePattern).FindString(strings.Join(words, "\n"))
}

func (c Client) checkPaths(t launch.Target) error {
	if variable := c.variableIn(t.Binary, t.DataDir); variable != "" {
		return domain.Errorf(domain.InvalidRequest, "%s would take the %s in wamcp's path or its data folder for a variable", c.Title, variable).
			WithHint("Rename that folder, or move wamcp and its data out of it.")
	}
	return nil
}

// Snippet is a whole configuration that holds only the target.
func (c Client) Snippet(t launch.Target) (string, error) {
	if err := c.checkPaths(t); err != nil {
		return "", err
	}
	text, _, err := c.merge(c.syntax.complete(""), t)
	return text, err
}

// merge returns a document that starts the target, and the command line that it does so with.
func (c Client) merge(text string, t launch.Target) (merged string, words []string, err error) {
	servers, err := c.servers(text)
	if err != nil {
		return "", nil, err
	}
	name := t.Name()
	eol := cmp.Or(regexp.MustCompile(`\r?\n`).FindString(text), "\n")
	old, present := servers[name]
	words = commandLine(t, old.words)
	switch {
	case !present:
		merged = c.syntax.add(text, eol, c.section, name, append(c.fields(words), c.missingFields(old)...))
	case len(old.words) == 0:
		return "", nil, fmt.Errorf("its server named %s is not a command with arguments", name)
	default:
		merged = c.addMissing(c.update(text, eol, name, old.words, words), eol, name, old)
	}
	servers, err = c.servers(merged)
	if err != nil || !slices.Equal(servers[name].words, words) || len(c.incompleteKeys(servers[name])) > 0 {
		return "", nil, errors.New("the entry did not read back as it was written")
	}
	return merged, words, nil
}

// update changes the words of an entry and keeps the rest of it.
func (c Client) update(text, eol, name string, from, to []string) string {
	command, found := c.syntax.locate(text, c.section, name, "command")
	switch {
	case !found:
		return text
	case c.commandIsList:
		return command.setItems(text, from, to)
	case from[0] != to[0]:
		return c.update(command.replace(text, quote(to[0])), eol, name, slices.Concat(to[:1], from[1:]), to)
	}
	if args, found := c.syntax.locate(text, c.section, name, "args"); found && len(args.items) == len(from)-1 {
		return args.setItems(text, from[1:], to[1:])
	}
	return command.withSibling(field{"args", list(to[1:])}, eol)
}
