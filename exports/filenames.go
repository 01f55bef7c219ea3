package exports

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// The longest names, in UTF-16 units once decomposed, as macOS may store them. Together they leave
// 100 of the 260 that Windows allows a path for the folder that the export is in.
const (
	folderUnits = 50
	fileUnits   = 100
	// nameBytes is below the 255 of Linux, so that a draft's longer name fits too.
	nameBytes = 200
	// maxMarks bounds the accents on one letter. Normalization gives up on a long run.
	maxMarks = 8
)

// reservedCharacters separate folders, or are refused by Windows.
const reservedCharacters = `/\:*?"<>|`

// cleanName keeps of somebody's name for a file or chat what every system stores and shows as it is. It may return "".
func cleanName(name string) string {
	marks := 0
	name = strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			r = ' '
		case isInvisible(r):
			return -1
		case strings.ContainsAny(norm.NFKD.String(string(r)), reservedCharacters): // old Windows programs read a wide slash as a slash
			r = '_'
		}
		if marks++; !unicode.IsMark(r) {
			marks = 0
		}
		if marks > maxMarks {
			return -1
		}
		return r
	}, name)
	name = norm.NFC.String(strings.Join(strings.Fields(name), " "))
	// A leading dot hides a file, a dash makes it an option, and a tilde somebody's home or Office's lock.
	name = trimEnd(strings.TrimLeft(name, ".-~ "))
	for digit := '0'; digit <= '9'; digit++ { // on Windows, NOTAFI~1.XML is a second name of "nota fiscal.xml"
		name = strings.ReplaceAll(name, "~"+string(digit), "-"+string(digit))
	}
	return name
}

// isInvisible also holds for the characters that Unicode has not assigned, which macOS refuses.
func isInvisible(r rune) bool {
	const blankBraille = '\u2800'
	return !unicode.IsGraphic(r) || r == unicode.ReplacementChar || r == blankBraille ||
		unicode.In(r, unicode.Other_Default_Ignorable_Code_Point, unicode.Variation_Selector)
}

// trimEnd drops what Windows would.
func trimEnd(name string) string { return strings.TrimRight(name, ". ") }

// isDevice reports whether Windows takes a name for a device, as it does whatever the extension.
func isDevice(name string) bool {
	base, _, _ := strings.Cut(name, ".")
	base = strings.ToUpper(norm.NFKC.String(strings.TrimSpace(base)))
	if last := len(base) - 1; last == 3 && '0' <= base[last] && base[last] <= '9' {
		return base[:last] == "COM" || base[:last] == "LPT"
	}
	return slices.Contains([]string{"CON", "PRN", "AUX", "NUL", "CONIN$", "CONOUT$", "CLOCK$"}, base)
}

// packageExtensions make macOS open a folder as a program or a document.
var packageExtensions = []string{".app", ".action", ".bundle", ".framework", ".kext", ".mpkg", ".pkg", ".plugin", ".prefpane", ".rtfd", ".saver", ".scptd", ".workflow"}

// isSpecialFolder reports whether a system would show a folder as something else. Windows does with one that ends in a class ID.
func isSpecialFolder(name string) bool {
	extension := strings.ToLower(path.Ext(name))
	return slices.Contains(packageExtensions, extension) || strings.HasPrefix(extension, ".{") && strings.HasSuffix(extension, "}")
}

// shorten cuts a clean stem so that, followed by ending, it has at most so many units and [nameBytes].
func shorten(stem, ending string, units int) string {
	units -= len(ending) // an ending is ASCII
	for i, r := range stem {
		for _, part := range norm.NFD.String(string(r)) {
			units -= utf16.RuneLen(part)
		}
		if units < 0 || i+len(string(r))+len(ending) > nameBytes {
			return trimEnd(stem[:i])
		}
	}
	return stem
}

// namespace gives out the names of one folder, so that no two are the same on a disk that ignores case or Unicode form.
// It holds, for each name taken, the last number that was tried after it.
type namespace map[string]int

func nameKey(name string) string {
	return norm.NFKD.String(cases.Fold().String(strings.ToUpper(norm.NFKD.String(name))))
}

func (n namespace) reserve(names ...string) {
	for _, name := range names {
		n[nameKey(name)] = 1
	}
}

// claim returns a clean stem with an extension, and with a number between them if that name is taken.
func (n namespace) claim(stem, extension string, units int) string {
	if isDevice(stem) {
		stem = "_" + stem
	}
	name := shorten(stem, extension, units) + extension
	first := nameKey(name)
	for n[nameKey(name)] > 0 {
		n[first]++
		ending := " (" + strconv.Itoa(n[first]) + ")" + extension
		name = shorten(stem, ending, units) + ending
	}
	n.reserve(name)
	return name
}

// claimFolder names a folder after a chat, or fallback if nothing of the chat's name can be used.
func (n namespace) claimFolder(chat, fallback string) string {
	name := shorten(cmp.Or(cleanName(chat), fallback), "", folderUnits-1)
	if isDevice(name) {
		name = "_" + name
	}
	if isSpecialFolder(name) {
		dot := strings.LastIndexByte(name, '.')
		name = name[:dot] + "_" + name[dot+1:]
	}
	return n.claim(name, "", folderUnits)
}

// claimFile names a file. stem is clean, and extension is ASCII.
func (n namespace) claimFile(stem, extension string) string {
	return n.claim(stem, extension, fileUnits)
}
