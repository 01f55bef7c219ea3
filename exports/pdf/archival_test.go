package pdf_test

import (
	"bytes"
	"encoding/xml"
	"image"
	"image/jpeg"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"wamcp/domain"
	"wamcp/exports/pdf"
	"wamcp/tests/need"
	"wamcp/tests/verapdf"
)

const awkwardName = "Obra <b>&amp; \"ç\" (\\ \x00\x1b\u202E\uFEFF\uFFFE\uFFFF\U0010FFFF]]><?xpacket end='w'?> 🏡 ליל"

func saveArchival(t *testing.T, name string, file []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, file, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// awkwardDocument has an attachment, photos, and every kind of text that PDF/A has a rule about.
func awkwardDocument(t *testing.T) []byte {
	t.Helper()
	head := sampleHead()
	head.Chat.Name = awkwardName
	messages := texts("cor", "cinza", awkwardName, "😀\uFEFF😀 ش\uFEFFس a\uFFFEb \uE000 \U000F0000 \u0378 \xff ไทย 𓀀 ᏣᎳᎩ",
		"e"+strings.Repeat("\u0301", 20_000), "*_~```Ǆǅ ẞ № ‰ ﬁ```~_* *Ǆ ẞ* _Ǆ ẞ_ *_Ǆ ẞ_* \u00A0\u00AD\u2003")
	photos := map[string]image.Image{"cor": image.NewRGBA(image.Rect(0, 0, 40, 30)), "cinza": image.NewGray(image.Rect(0, 0, 40, 30))}
	options := pdf.Options{Language: domain.English, Attachment: []byte(`{"invented":true}`), AttachmentName: "petição (1) 🏡.json"}
	options.Preview = func(e *domain.Entry) ([]byte, error) {
		if photos[e.Text] == nil {
			return nil, nil
		}
		var encoded bytes.Buffer
		err := jpeg.Encode(&encoded, photos[e.Text], nil)
		return encoded.Bytes(), err
	}
	var file bytes.Buffer
	if _, err := pdf.Write(t.Context(), &file, head, each(messages), options); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func TestVeraPDFPassesOurDocumentsAndFailsOthers(t *testing.T) {
	verapdf.Need(t)
	sample, _ := write(t, sampleHead(), sampleMessages(), domain.Portuguese)
	empty, _ := write(t, domain.Heading{}, nil, domain.Portuguese)
	cases := []struct {
		name   string
		file   []byte
		breaks string
	}{
		{"every kind of message", sample, ""},
		{"no message", empty, ""},
		{"awkward text", awkwardDocument(t), ""},
		{"a dossier", namesakes(t, 3), ""},
		{"no colour profile", bytes.Replace(sample, []byte("/OutputIntents"), []byte("/OutputIntentz"), 1), "6.2.4.3-2"},
		{"no PDF", []byte("oi"), "could not be read"},
	}
	var paths []string
	for _, c := range cases {
		paths = append(paths, saveArchival(t, c.name, c.file))
	}
	for i, rules := range verapdf.BrokenRules(t, paths...) {
		broken, c := strings.Join(rules, "\n"), cases[i]
		if (broken == "") != (c.breaks == "") || !strings.Contains(broken, c.breaks) {
			t.Errorf("%s: want %q, got:\n%s", c.name, c.breaks, broken)
		}
	}
}

func runPoppler(t *testing.T, program string, args ...string) string {
	t.Helper()
	out, err := exec.CommandContext(t.Context(), need.Program(t, program), args...).CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v %s", program, err, out)
	}
	return string(out)
}

func TestBothSetsOfPropertiesAgree(t *testing.T) {
	file := awkwardDocument(t)
	path := saveArchival(t, "a.pdf", file)
	var xmp struct {
		Title   string `xml:"RDF>Description>title>Alt>li"`
		Created string `xml:"RDF>Description>CreateDate"`
	}
	if err := xml.Unmarshal([]byte(runPoppler(t, "pdfinfo", "-meta", path)), &xmp); err != nil {
		t.Fatal(err)
	}
	if want := `Obra <b>&amp; "ç" (\ ]]><?xpacket end='w'?> 🏡 ליל · `; !strings.HasPrefix(xmp.Title, want) || xmp.Created != "2026-04-02T09:30:00-03:00" {
		t.Errorf("the XMP has %+q", xmp)
	}
	info := regexp.MustCompile(`(?m)^(\w+): +`).ReplaceAllString(runPoppler(t, "pdfinfo", "-enc", "UTF-8", "-isodates", path), "$1: ")
	mustHold(t, info, "Title: "+xmp.Title+"\n", "CreationDate: 2026-04-02T09:30:00-03")
	mustHold(t, runPoppler(t, "pdfdetach", "-enc", "UTF-8", "-list", path), "1: petição (1) ")
	if !bytes.Contains(file, []byte("/Lang (en)")) {
		t.Error("the file does not give its language")
	}
}
