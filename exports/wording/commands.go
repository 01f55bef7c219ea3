package wording

import (
	"strings"
	"unicode"
)

// forShell writes a file's name as an argument for a Unix shell, so that no name can be read as an option or a command.
func forShell(name string) string {
	if strings.HasPrefix(name, "-") {
		name = "./" + name
	}
	if isPlainName(name) {
		return name
	}
	return "'" + strings.ReplaceAll(name, "'", `'\''`) + "'"
}

// forWindows is [forShell] for the Command Prompt. No name on Windows holds a double quote.
func forWindows(name string) string {
	if strings.HasPrefix(name, "-") {
		name = `.\` + name
	}
	if isPlainName(name) {
		return name
	}
	return `"` + strings.ReplaceAll(name, `"`, "_") + `"`
}

func isPlainName(name string) bool {
	return !strings.ContainsFunc(name, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("._-/", r)
	})
}
