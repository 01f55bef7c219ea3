package hosts

import (
	"os/exec"
	"path/filepath"
	"slices"

	"wamcp/cmd/wamcp/internal/admin/launch"
)

// traces are what a client leaves on a computer, besides its file.
type traces struct {
	// program is its command, macApp its folder in Applications, and windowsApp its folder in the user's local AppData.
	program, macApp, windowsApp string
	// folder is made at its first start. The default is that of its file.
	folder func(launch.System) string
}

// IsInstalled reports whether the client seems to be on this computer. A folder that it left behind counts too.
func (c Client) IsInstalled(s launch.System) bool {
	file := c.File(s)
	places := []string{file, filepath.Dir(file)}
	if c.traces.folder != nil {
		places[1] = c.traces.folder(s)
	}
	switch {
	case s.OS == "darwin" && c.traces.macApp != "":
		places = append(places, filepath.Join("/Applications", c.traces.macApp), filepath.Join(s.Home, "Applications", c.traces.macApp))
	case s.OS == "windows" && c.traces.windowsApp != "":
		places = append(places, filepath.Join(s.Folder("LOCALAPPDATA", "AppData", "Local"), c.traces.windowsApp))
	}
	return slices.ContainsFunc(places, exists) || hasProgram(s, c.traces.program)
}

// hasProgram looks beyond the PATH, which is short in a program that was started by a double click.
func hasProgram(s launch.System, name string) bool {
	dirs := append(filepath.SplitList(s.Getenv("PATH")), filepath.Join(s.Home, ".local", "bin"))
	if s.OS == "darwin" {
		dirs = append(dirs, "/opt/homebrew/bin", "/usr/local/bin")
	}
	return slices.ContainsFunc(dirs, func(dir string) bool {
		_, err := exec.LookPath(filepath.Join(dir, name))
		return filepath.IsAbs(dir) && err == nil
	})
}

// claudeDesktopFolder is the one that holds its file or, for a packaged app that has never run, the package's.
func claudeDesktopFolder(s launch.System) string {
	if packages := claudePackages(s); len(packages) > 0 {
		return packages[0]
	}
	return filepath.Dir(claudeDesktopFile(s))
}
