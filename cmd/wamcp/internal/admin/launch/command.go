package launch

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"unicode"

	"wamcp/domain/store/profile"
)

// Command is what a person types in a terminal to run this wamcp with some arguments.
func Command(args ...string) string {
	return ShellLine(runtime.GOOS, append([]string{typedProgram()}, args...)...)
}

// typedProgram is "wamcp" if the PATH leads to this very program, and otherwise its absolute path.
var typedProgram = sync.OnceValue(func() string {
	binary, err := os.Executable()
	if err != nil || linkOnPath(binary) != "" {
		return "wamcp"
	}
	return seenFromOutside(profile.UserPlaces(), binary)
})

// linkOnPath is the PATH's wamcp if that is binary, or else "".
func linkOnPath(binary string) string {
	if link, err := exec.LookPath("wamcp"); err == nil && SameFile(link, binary) {
		return link
	}
	return ""
}

// seenFromOutside is where a terminal finds a binary. On Windows, Claude Desktop starts an
// extension by a path under AppData that exists only for the app's own processes.
func seenFromOutside(places profile.Places, binary string) string {
	inside, isInside := places.InAppData(binary)
	if !isInside {
		return binary
	}
	for _, private := range places.PrivateAppData() {
		if _, err := os.Stat(filepath.Join(private, inside)); err == nil {
			return filepath.Join(private, inside)
		}
	}
	return binary
}

// powerShellQuotes doubles all that PowerShell takes for a single quote.
var powerShellQuotes = strings.NewReplacer("'", "''", "‘", "‘‘", "’", "’’", "‚", "‚‚", "‛", "‛‛")

// ShellLine joins a program and its arguments for the shell of a system, which is a value of GOOS.
// On Windows the shell is PowerShell. A line that needs no quotes works in cmd too.
func ShellLine(system string, words ...string) string {
	marks := "_-./:"
	if system == "windows" {
		marks += `\`
	}
	isSpecial := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(marks, r)
	}
	quoted := make([]string, len(words))
	for i, word := range words {
		switch {
		case word != "" && !strings.ContainsFunc(word, isSpecial):
			quoted[i] = word
		case system != "windows":
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		case i == 0: // without the operator, PowerShell prints a quoted program's path
			quoted[i] = "& '" + powerShellQuotes.Replace(word) + "'"
		default:
			quoted[i] = "'" + powerShellQuotes.Replace(word) + "'"
		}
	}
	return strings.Join(quoted, " ")
}
