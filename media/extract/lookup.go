package extract

import (
	"cmp"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
)

// FoldersVariable lists folders, as PATH does, to search after the PATH instead of the usual ones.
const FoldersVariable = "WHATSAPP_MCP_PROGRAM_DIRS"

// lookFor returns the path of the first of some commands that is installed, or "". A desktop app or a
// service gets a shorter PATH than a shell, and Windows's installers do not add to it at all.
func lookFor(commands []string) string {
	if path := lookIn("", commands); path != "" {
		return path
	}
	list, isSet := os.LookupEnv(FoldersVariable)
	folders := filepath.SplitList(list)
	if !isSet {
		folders = usualFolders(runtime.GOOS, os.Getenv)
	}
	for _, dir := range folders {
		if !filepath.IsAbs(dir) { // a variable that it starts from is unset
			continue
		}
		if path := lookIn(dir, commands); path != "" && !anybodyCanReplace(path) {
			return path
		}
	}
	return ""
}

// anybodyCanReplace reports whether every user of the computer may write to a program, to its folder or to one above.
// Windows has no such modes.
func anybodyCanReplace(program string) bool {
	if runtime.GOOS == "windows" {
		return false
	}
	target, err := filepath.EvalSymlinks(program)
	return err != nil || isOpenToAll(program) || isOpenToAll(target)
}

func isOpenToAll(program string) bool {
	for path, depth := program, 0; path != filepath.Dir(path); path, depth = filepath.Dir(path), depth+1 {
		info, err := os.Stat(path)
		if err != nil {
			return true
		}
		// In a sticky folder, such as /tmp, anybody can add a program, but nobody can replace another's folder.
		if isSticky := depth > 1 && info.Mode()&fs.ModeSticky != 0; info.Mode()&0o002 != 0 && !isSticky {
			return true
		}
	}
	return false
}

// lookIn searches one folder, or the PATH if dir is "".
func lookIn(dir string, commands []string) string {
	for _, command := range commands {
		if path, err := exec.LookPath(filepath.Join(dir, command)); err == nil {
			return path
		}
	}
	return ""
}

// usualFolders are where the installers of a system, a value of GOOS, put programs.
// None is a folder that any user may create, as C:\ffmpeg is.
func usualFolders(system string, getenv func(string) string) []string {
	home := getenv("HOME")
	switch system {
	case "windows":
		home = getenv("USERPROFILE")
		local := cmp.Or(getenv("LOCALAPPDATA"), filepath.Join(home, "AppData", "Local"))
		return slices.Concat(
			under(cmp.Or(getenv("ProgramFiles"), `C:\Program Files`), "Tesseract-OCR", "LibreOffice/program", "WinGet/Links"),
			under(cmp.Or(getenv("ProgramFiles(x86)"), `C:\Program Files (x86)`), "Tesseract-OCR", "LibreOffice/program"),
			under(local, "Programs/Tesseract-OCR", "Tesseract-OCR", "Microsoft/WinGet/Links", "Microsoft/WinGet/Packages/Gyan.FFmpeg*/*/bin"),
			under(home, "scoop/shims", "miniforge3/Library/bin", "miniconda3/Library/bin", "anaconda3/Library/bin"),
		)
	case "darwin":
		return slices.Concat(
			[]string{"/opt/homebrew/bin", "/usr/local/bin", "/opt/local/bin", "/Applications/LibreOffice.app/Contents/MacOS"},
			under(home, "Applications/LibreOffice.app/Contents/MacOS"),
			under(home, inUnixHome...),
		)
	}
	return slices.Concat(
		[]string{"/usr/local/bin", "/usr/bin", "/home/linuxbrew/.linuxbrew/bin"},
		under("/opt", "libreoffice*/program"),
		under(home, inUnixHome...),
	)
}

var inUnixHome = []string{".local/bin", ".nix-profile/bin", "miniforge3/bin", "miniconda3/bin", "anaconda3/bin"}

// under lists what matches some patterns inside a folder, whose own name is no pattern.
func under(parent string, patterns ...string) (found []string) {
	for _, pattern := range patterns {
		matches, _ := fs.Glob(os.DirFS(parent), pattern) // only a malformed pattern fails
		for _, match := range matches {
			found = append(found, filepath.Join(parent, match))
		}
	}
	return found
}
