package pdf_test

import (
	"context"
	"errors"
	"io"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"codeberg.org/go-fonts/dejavu/dejavumathtexgyre"

	"wamcp/domain"
	"wamcp/exports/pdf"
)

const onlyWrite = "PDF_TEST_ONLY_WRITE"

func TestMain(m *testing.M) {
	if os.Getenv(onlyWrite) != "" {
		if _, err := pdf.Write(context.Background(), io.Discard, sampleHead(), each(sampleMessages()), pdf.Options{}); err != nil {
			log.Fatal(err)
		}
		return
	}
	// A home of our own, with one good and one damaged font, also keeps the font index out of the user's cache.
	home, err := os.MkdirTemp("", "pdf-test")
	if err != nil {
		log.Fatal(err)
	}
	fonts := filepath.Join(home, "fonts")
	err = errors.Join(
		os.Setenv("HOME", home), os.Setenv("XDG_CACHE_HOME", home), os.Setenv("XDG_DATA_HOME", home),
		os.Mkdir(fonts, 0o700),
		os.WriteFile(filepath.Join(fonts, "math.ttf"), dejavumathtexgyre.TTF, 0o600),
		os.WriteFile(filepath.Join(fonts, "damaged.ttf"), dejavumathtexgyre.TTF[:5000], 0o600),
	)
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(home)
	m.Run()
}

func TestWritingIsSilentWithOrWithoutAFontCache(t *testing.T) {
	for _, cache := range []string{t.TempDir(), os.DevNull} {
		cmd := exec.CommandContext(t.Context(), os.Args[0])
		cmd.Env = append(os.Environ(), onlyWrite+"=1", "XDG_CACHE_HOME="+cache, "GOCOVERDIR="+t.TempDir())
		if out, err := cmd.CombinedOutput(); err != nil || len(out) > 0 {
			t.Errorf("with the cache in %s: %v, and it printed %q", cache, err, out)
		}
	}
}

func TestBuiltInFontsDrawAccentsEmojiAndRightToLeft(t *testing.T) {
	_, missing := write(t, sampleHead(), texts("ação ệ ₹ Ж \u200E\u00AD 👩🏽‍💻 🇧🇷 1️⃣ ©️ ★ שלום مرحبا `😀 ệ` *_ç_*"), domain.Portuguese)
	if len(missing) > 0 {
		t.Errorf("missing %q", missing)
	}
}

func TestInstalledFontsFillIn(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("the test's font is installed where Linux looks for it")
	}
	if _, missing := write(t, sampleHead(), texts("𝓯𝓪𝓷𝓬𝔂"), domain.Portuguese); len(missing) > 0 {
		t.Errorf("missing %q", missing)
	}
}

func TestMissingGlyphsAreReportedOnceAndStayInTheText(t *testing.T) {
	const unassigned = 0x50000
	var many strings.Builder
	for r := range rune(200) {
		many.WriteRune(unassigned + r)
	}
	if _, missing := write(t, sampleHead(), texts(many.String()), domain.English); len(missing) != 50 {
		t.Errorf("got %d missing glyphs, want the first 50", len(missing))
	}
	file, missing := write(t, sampleHead(), texts("a\U00050000b\U00050001\U00050000"), domain.English)
	if want := []string{"\U00050000", "\U00050001"}; !slices.Equal(missing, want) {
		t.Errorf("got %q, want %q", missing, want)
	}
	mustHold(t, readPages(t, file)[1], "a\U00050000b\U00050001\U00050000", "Some characters show as boxes")
}
