package media

import (
	"bytes"
	"cmp"
	"encoding/hex"
	"html"
	"io"
	"maps"
	"mime"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"wamcp/media/picture"
)

// maxXMLBytes is the largest XML file that is searched. A larger one is not known to be harmless.
const maxXMLBytes = 16 << 20

// Extension returns the extension for a copy of f that a person will open. Phones send many documents with no useful
// type, so their content and name count too. It is never one under which a browser would run f as a page.
func (f File) Extension() (string, error) {
	stated := extension(f.Mime)
	if stated != ".bin" && stated != ".txt" {
		return stated, nil
	}
	head, err := readStart(f.Path, 1024)
	if err != nil {
		return "", err
	}
	head = bytes.TrimLeft(head, "\uFEFF \t\r\n")
	named := strings.ToLower(filepath.Ext(f.Name))
	isMarkup := bytes.HasPrefix(head, []byte("<"))
	switch {
	case bytes.HasPrefix(head, []byte("%PDF-")):
		return ".pdf", nil
	case bytes.HasPrefix(head, []byte("OFXHEADER")):
		return ".ofx", nil
	case named == ".ofx", isMarkup && bytes.Contains(head, []byte("<?OFX")):
		return f.ifOnlyData(".ofx", stated) // a browser may take it for the XML that it is
	case named == ".xml", isMarkup && strings.Contains(f.Mime, "/xml"), bytes.HasPrefix(head, []byte("<?xml")) && stated == ".bin":
		return f.ifOnlyData(".xml", stated)
	case stated == ".bin" && slices.Contains(slices.Collect(maps.Values(extensions)), named):
		return named, nil
	case stated == ".bin" && picture.Extension(head) != "":
		return picture.Extension(head), nil
	}
	return stated, nil
}

// underOwnExtension gives a stored file a second name, if [File.Extension] has a better extension than its stated type.
// The first name stays, since another message with the same content may need it, and another process may be about to open it.
// Where no link can be made, as on a FAT disk, f keeps that name.
func (f File) underOwnExtension() (File, error) {
	own, err := f.Extension()
	if err != nil || own == filepath.Ext(f.Path) {
		return f, err
	}
	sum, _ := hex.DecodeString(f.SHA256) // it was encoded from the hash
	second := filepath.Join(filepath.Dir(f.Path), "file"+own)
	if os.Link(f.Path, second) != nil && !isSameFile(f.Path, second) {
		// It may be there as a copy, restored from a backup or altered by the program that opened it.
		if _, err := verify(second, sum); err != nil && (os.Remove(second) != nil || os.Link(f.Path, second) != nil) {
			return f, nil //nolint:nilerr // the first name serves
		}
	}
	f.Path = second
	return f, nil
}

func isSameFile(a, b string) bool {
	first, errOfFirst := os.Stat(a)
	second, errOfSecond := os.Stat(b)
	return errOfFirst == nil && errOfSecond == nil && os.SameFile(first, second)
}

// ifOnlyData returns wanted if a browser that reads f as XML can only show it as data, and otherwise fallback.
func (f File) ifOnlyData(wanted, fallback string) (string, error) {
	content, err := readStart(f.Path, maxXMLBytes+1)
	if err != nil {
		return "", err
	}
	if len(content) > maxXMLBytes || mayRun(string(content)) {
		return fallback, nil
	}
	return wanted, nil
}

// activeXML is what makes a browser treat XML as a page: the namespaces that it renders, a style sheet,
// which can turn any XML into a page, and a document type, whose entities can spell any of these.
// HTML's own tags are here for a browser that guesses what a file is.
var activeXML = []string{"w3.org/1999/xhtml", "w3.org/2000/svg", "w3.org/1998/math", "<?xml-stylesheet", "<!doctype", "<html", "<script"}

// mayRun searches the text and does not parse it, so it does not depend on reading broken XML as a browser does.
func mayRun(xml string) bool {
	if strings.ContainsAny(xml, "\x00\x1b") { // UTF-16 or ISO-2022, in which the search would see nothing
		return true
	}
	xml = strings.ToLower(html.UnescapeString(xml))
	return slices.ContainsFunc(activeXML, func(marker string) bool { return strings.Contains(xml, marker) })
}

func readStart(path string, length int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, length))
}

// extensions lists the extensions that a stored file may have. The sender states the type,
// so none of these may be run by a double click or scripted by a browser.
var extensions = map[string]string{
	"image/jpeg": ".jpg", "image/png": ".png", "image/webp": ".webp", "image/gif": ".gif", "image/heic": ".heic",
	"video/mp4": ".mp4", "video/3gpp": ".3gp", "video/quicktime": ".mov",
	"audio/ogg": ".ogg", "audio/mpeg": ".mp3", "audio/mp4": ".m4a", "audio/aac": ".aac", "audio/amr": ".amr", "audio/wav": ".wav",
	"application/pdf": ".pdf", "application/zip": ".zip", "text/plain": ".txt", "text/csv": ".csv", "text/vcard": ".vcf",
	"application/msword": ".doc", "application/vnd.ms-excel": ".xls", "application/vnd.ms-powerpoint": ".ppt",
	"application/vnd.openxmlformats-officedocument.wordprocessingml.document":   ".docx",
	"application/vnd.openxmlformats-officedocument.spreadsheetml.sheet":         ".xlsx",
	"application/vnd.openxmlformats-officedocument.presentationml.presentation": ".pptx",
	"application/vnd.oasis.opendocument.text":                                   ".odt",
	"application/vnd.oasis.opendocument.spreadsheet":                            ".ods",
}

func extension(mimeType string) string {
	bare, _, _ := mime.ParseMediaType(mimeType)
	return cmp.Or(extensions[bare], ".bin")
}
