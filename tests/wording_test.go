package tests

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"
)

func TestTheCatalogueHasEveryMessageOnce(t *testing.T) {
	t.Parallel()
	translations := readCatalogue(t, "../domain/text/pt")
	used := map[string]bool{}
	for _, message := range append(stringsOfType(t, "wamcp/domain/text.Message"), templateMessages(t)...) {
		used[message.value] = true
		english, _, _ := strings.Cut(message.value, " ## ")
		switch translation, found := translations[message.value]; {
		case !found:
			t.Errorf("%s: add a line to a file in domain/text/pt:\n%q = \"…\"", message.at, message.value)
		case !maps.Equal(verbsOf(english), verbsOf(translation)):
			t.Errorf("%q and %q take different arguments", english, translation)
		}
	}
	for message := range translations {
		if !used[message] {
			t.Errorf("nothing says %q", message)
		}
	}
}

func readCatalogue(t *testing.T, dir string) map[string]string {
	all := map[string]string{}
	paths, _ := filepath.Glob(dir + "/*.toml") // the pattern is sound
	for _, path := range paths {
		for message, translation := range readCatalogueFile(t, path) {
			if _, twice := all[message]; twice {
				t.Errorf("%s: another file has %q too", path, message)
			}
			all[message] = translation
		}
	}
	return all
}

func readCatalogueFile(t *testing.T, path string) (translations map[string]string) {
	data, err := os.ReadFile(path)
	if err == nil {
		err = toml.Unmarshal(data, &translations)
	}
	if err != nil {
		t.Fatalf("%s: %v", path, err)
	}
	return translations
}

func templateMessages(t *testing.T) (found []sourceString) {
	call := regexp.MustCompile(`[{( ]T ("(?:[^"\\]|\\.)*")`)
	err := filepath.WalkDir("..", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".html" || strings.HasPrefix(filepath.ToSlash(path), "../tests/") {
			return err
		}
		page, err := os.ReadFile(path)
		for _, match := range call.FindAllSubmatch(page, -1) {
			message, err := strconv.Unquote(string(match[1]))
			if err != nil {
				return fmt.Errorf("%s: %w", path, err)
			}
			found = append(found, sourceString{value: message, at: path})
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return found
}

var formatVerb = regexp.MustCompile(`%[-+#0-9.]*(?:\[(\d+)\])?([a-z%])`)

// verbsOf gives the verb for each argument of a format, by its number.
func verbsOf(format string) map[int]string {
	verbs, n := map[int]string{}, 0
	for _, match := range formatVerb.FindAllStringSubmatch(format, -1) {
		if match[2] == "%" {
			continue
		}
		n++
		if index, err := strconv.Atoi(match[1]); err == nil {
			n = index
		}
		verbs[n] = match[2]
	}
	return verbs
}

func TestEveryRemedyIsWorded(t *testing.T) {
	t.Parallel()
	const wording = "wamcp/cmd/wamcp/internal/remedy"
	kinds := stringsOfType(t, "wamcp/domain.RemedyKind")
	for _, kind := range kinds {
		worded := slices.DeleteFunc(slices.Clone(kinds), func(other sourceString) bool { return other.pkg != wording || other.value != kind.value })
		if len(worded) != 1 {
			t.Errorf("%s: package remedy words %q %d times", kind.at, kind.value, len(worded))
		}
	}
}

func TestOnlyFrontEndsNameToolsAndCommands(t *testing.T) {
	t.Parallel()
	frontEndName := regexp.MustCompile("whatsapp_[a-z]|`wamcp | --[a-z]{2}")
	for _, s := range stringsOfType(t, "") {
		if !strings.HasPrefix(s.pkg, "wamcp/cmd/") && frontEndName.MatchString(s.value) && !strings.HasPrefix(s.value, "brew install ") {
			t.Errorf("%s: use a remedy in place of %q", s.at, s.value)
		}
	}
}
