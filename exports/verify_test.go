package exports

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"crypto/x509"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/unicode/norm"

	"wamcp/tests/authority"
)

// received is the files of an export as somebody got them, by name.
type received map[string]string

const (
	receivedManifest = "arquivos_2026-12-31.csv.sha256"
	receivedContract = "João da Conceição/procuração assinada.pdf"
	receivedSums     = "João da Conceição/nota.xml.sha256"
	receivedPhoto    = "Obra/obra_media/foto.jpg"
)

// inventedCollection has files that senders named like a manifest and a PDF, and which are neither.
func inventedCollection() received {
	r := received{"arquivos_2026-12-31.csv": "chat\n", receivedContract: "not a PDF", receivedSums: "not a manifest", receivedPhoto: "a photo"}
	var manifest strings.Builder
	for _, name := range slices.Sorted(maps.Keys(r)) {
		fmt.Fprintf(&manifest, "%x  %s\n", sha256.Sum256([]byte(r[name])), name)
	}
	return r.with(receivedManifest, manifest.String())
}

// with returns r with a file added or changed, or removed if content is empty.
func (r received) with(name, content string) received {
	r = maps.Clone(r)
	r[name] = content
	if content == "" {
		delete(r, name)
	}
	return r
}

func (r received) renamed(rename func(string) string) received {
	renamed := received{}
	for name, content := range r {
		renamed[rename(name)] = content
	}
	return renamed
}

func (r received) asFolder(t *testing.T) folder {
	t.Helper()
	dir := folder(t.TempDir())
	for name, content := range r {
		if err := os.MkdirAll(filepath.Dir(dir.path(name)), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(dir.path(name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// zipped stores the files uncompressed, and those named in twice again.
func (r received) zipped(t *testing.T, twice ...string) string {
	t.Helper()
	var packed bytes.Buffer
	w := zip.NewWriter(&packed)
	for _, name := range append(slices.Sorted(maps.Keys(r)), twice...) {
		content, err := w.CreateHeader(&zip.FileHeader{Name: name})
		if err != nil {
			t.Fatal(err)
		}
		fmt.Fprint(content, r[name])
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return packed.String()
}

func zipOnDisk(t *testing.T, content string) string {
	t.Helper()
	return received{"processo.zip": content}.asFolder(t).path("processo.zip")
}

// verdictOf gives the number of listed files and the changed, missing, added and invalid ones, or the error.
func verdictOf(t *testing.T, path string) string {
	t.Helper()
	results, err := Verify(t.Context(), path, nil)
	if err != nil {
		return err.Error()
	}
	var said []string
	for _, v := range results {
		said = append(said, fmt.Sprint(v.Files, v.Changed, v.Missing, v.Added, v.Invalid))
	}
	return strings.Join(said, " and ")
}

const intactCollection = "4 [] [] [] []"

func TestAFolderAndItsZipGetTheSameVerdict(t *testing.T) {
	whole := inventedCollection()
	twin := path.Dir(receivedContract) + "/" + norm.NFD.String(path.Base(receivedContract))
	for name, c := range map[string]struct {
		files received
		want  string
	}{
		"as written":             {whole, intactCollection},
		"from a Mac":             {whole.renamed(norm.NFD.String).with("__MACOSX/._arquivos_2026-12-31.csv", "x").with("Obra/.DS_Store", "x"), intactCollection},
		"a changed file":         {whole.with(receivedPhoto, "another"), "4 [" + receivedPhoto + "] [] [] []"},
		"a missing folder":       {whole.with(receivedPhoto, ""), "4 [] [" + receivedPhoto + "] [] []"},
		"a file for a folder":    {whole.with(receivedPhoto, "").with("Obra", "x"), "4 [] [" + receivedPhoto + "] [] []"},
		"added between levels":   {whole.with("Obra/recibo.pdf", "x"), "4 [] [] [Obra/recibo.pdf] []"},
		"an added chat":          {whole.with("Outra/recibo.pdf", "x"), "4 [] [] [Outra] []"},
		"an added inner .sha256": {whole.with("Obra/x.sha256", "x"), "4 [] [] [Obra/x.sha256] []"},
		"a twin of another form": {whole.with(twin, "forged"), "4 [] [] [" + twin + "] []"},
		"a .tsr that is none":    {whole.with(receivedManifest+".tsr", "x"), "4 [] [] [] [" + receivedManifest + ".tsr]"},
	} {
		if got := verdictOf(t, zipOnDisk(t, c.files.zipped(t))); got != c.want {
			t.Errorf("%s, zipped: got %s, want %s", name, got, c.want)
		}
		if c.files[twin] != "" && runtime.GOOS == "darwin" { // whose disks take the twins for one file
			continue
		}
		if got := verdictOf(t, string(c.files.asFolder(t))); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestEveryPartOfACollectionLeadsToItsManifest(t *testing.T) {
	dir := inventedCollection().asFolder(t)
	for _, name := range []string{receivedManifest, "arquivos_2026-12-31.csv", "Obra", "Obra/obra_media", receivedPhoto, receivedContract, receivedSums, path.Dir(receivedSums)} {
		if got := verdictOf(t, dir.path(name)); got != intactCollection {
			t.Errorf("%s: %s", name, got)
		}
	}
}

func TestZipsAsPeopleMakeAndDamageThem(t *testing.T) {
	whole := inventedCollection()
	inDOS := func(name string) string {
		encoded, _ := charmap.CodePage850.NewEncoder().String(name) // it has these letters
		return encoded
	}
	packed := whole.zipped(t)
	for name, c := range map[string]struct{ zip, want string }{
		"of the folder itself":    {whole.renamed(func(name string) string { return "Processo/" + name }).zipped(t), intactCollection},
		"by Windows":              {whole.renamed(inDOS).zipped(t), intactCollection},
		"with a changed byte":     {strings.Replace(packed, "a photo", "a phoTo", 1), "4 [" + receivedPhoto + "]"},
		"with a name twice":       {whole.zipped(t, receivedPhoto), "repeated or damaged"},
		"with a name that climbs": {whole.with("../"+receivedPhoto, "forged").zipped(t), "repeated or damaged"},
		"cut short":               {packed[:len(packed)/2], "cannot be checked as a zip"},
		"without its manifest":    {whole.with(receivedManifest, "").zipped(t), "no manifest"},
	} {
		if got := verdictOf(t, zipOnDisk(t, c.zip)); !strings.Contains(got, c.want) {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestRootsAreReadAsAuthoritiesAndEditorsSaveThem(t *testing.T) {
	pem := string(authority.PEM(authority.NewRoot("Outra").Certificate, authority.Root().Certificate))
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(pem) // ASCII cannot fail
	dir := received{
		"raiz.pem": pem, "raiz.cer": string(authority.Root().Certificate.Raw), "wide.crt": wide, "page.crt": "<html>",
		"notepad.crt": "\uFEFF" + strings.ReplaceAll(string(authority.PEM(authority.Root().Certificate)), "\n", "\r\n"),
	}.asFolder(t)
	for _, name := range []string{"raiz.pem", "raiz.cer", "wide.crt", "notepad.crt"} {
		roots, err := TrustAlso([]string{dir.path(name)})
		if err == nil {
			_, err = authority.Intermediate().Certificate.Verify(x509.VerifyOptions{Roots: roots})
		}
		if err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
	for _, name := range []string{"page.crt", "gone.crt", "."} {
		if _, err := TrustAlso([]string{dir.path(name)}); err == nil || !strings.Contains(err.Error(), "cannot be used as a root certificate") {
			t.Errorf("%s: %v", name, err)
		}
	}
}
