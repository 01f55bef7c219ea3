package extract

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

func TestTheUsualFoldersOfEachSystem(t *testing.T) {
	home := filepath.Join(t.TempDir(), "Ana [loja]")
	variables := map[string]string{"HOME": home, "USERPROFILE": home, "ProgramFiles": filepath.Join(home, "Programs")}
	for system, dirs := range map[string][]string{
		"linux":  {".local/bin", "miniforge3/bin"},
		"darwin": {"Applications/LibreOffice.app/Contents/MacOS"},
		"windows": {
			"Programs/Tesseract-OCR", "Programs/LibreOffice/program", "AppData/Local/Programs/Tesseract-OCR",
			"AppData/Local/Microsoft/WinGet/Packages/Gyan.FFmpeg_invented/ffmpeg-9-full_build/bin", "miniconda3/Library/bin",
		},
	} {
		for _, dir := range dirs {
			dir = filepath.Join(home, dir)
			if err := os.MkdirAll(dir, 0o700); err != nil {
				t.Fatal(err)
			}
			if got := usualFolders(system, func(name string) string { return variables[name] }); !slices.Contains(got, dir) {
				t.Errorf("%s: %s is not among %q", system, dir, got)
			}
		}
	}
}

func TestProgramsAreFoundOutsideThePATH(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the stand-in is a shell script")
	}
	const command = "wamcp-invented-program"
	home, other := t.TempDir(), t.TempDir()
	usual := filepath.Join(home, ".local", "bin")
	for _, dir := range []string{usual, other} {
		if err := os.MkdirAll(dir, 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(dir, command), []byte("#!/bin/sh\n"), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	expect := func(when, want string) {
		t.Helper()
		if got := strings.TrimSuffix(lookFor([]string{command}), "/"+command); got != want {
			t.Errorf("%s: found it in %q, want %q", when, got, want)
		}
	}
	t.Setenv("HOME", home)
	t.Setenv("PATH", other)
	expect("with one on the PATH", other)
	t.Setenv("PATH", "")
	expect("with none on the PATH", usual)
	for _, path := range []string{filepath.Join(usual, command), usual, home} {
		if err := os.Chmod(path, 0o777); err != nil {
			t.Fatal(err)
		}
		expect("when anybody may write to "+path, "")
		if err := os.Chmod(path, 0o700); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv(FoldersVariable, "/nowhere:"+other)
	expect("with folders of the user's", other)
	t.Chdir(other)
	t.Setenv(FoldersVariable, ":.:../"+filepath.Base(other))
	expect("with relative folders", "")
}

func TestALanguageIsInstalledAsTheSystemDoesIt(t *testing.T) {
	const listing = "List of available languages in \"C:\\Program Files\\Tesseract-OCR/tessdata/\" (2):\r\neng\r\nosd\r\n"
	for _, c := range []struct{ system, language, listing, want string }{
		{"linux", "chi_sim", "", "`sudo apt install tesseract-ocr-chi-sim`"},
		{"darwin", "por", "", "`brew install tesseract-lang`"},
		{"windows", "por", listing, `tessdata_fast/raw/main/por.traineddata into C:\Program Files\Tesseract-OCR\tessdata`},
		{"windows", "por", "List of available languages (1):\neng\n", "into the folder tessdata beside tesseract.exe"},
	} {
		if got := installLanguage(c.system, c.language, c.listing); !strings.Contains(got, c.want) {
			t.Errorf("%s: %q lacks %q", c.system, got, c.want)
		}
	}
	if got := tesseract.installOn("windows"); !strings.Contains(got, "winget") || !strings.Contains(got, "por.traineddata") {
		t.Errorf("tesseract on Windows: %s", got)
	}
}
