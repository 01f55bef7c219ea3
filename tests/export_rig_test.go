package tests

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"golang.org/x/net/html"

	"wamcp/domain/whatsapp/sandbox"
	"wamcp/tests/need"
)

var exportFormats = []string{"json", "pdf", "html", "csv", "txt"}

// exportReport has the fields of an export's result that [result] lacks.
type exportReport struct {
	Volumes   int `json:"volumes"`
	MoreFiles int `json:"more_files"`
	Originals struct {
		Included, Missing int
	} `json:"originals"`
	Failure  toolError `json:"failure"`
	Progress struct {
		Stage string `json:"stage"`
	} `json:"progress"`
	Schedule struct {
		NextAt    time.Time `json:"next_at"`
		Runs      int       `json:"runs"`
		LastJobID string    `json:"last_job_id"`
	} `json:"schedule"`
}

// exportedJSON is a JSON export, with what it adds to each message.
type exportedJSON struct {
	Coverage struct {
		coverage
		Imports []struct {
			period
			SHA256 string `json:"sha256"`
		} `json:"imports"`
	} `json:"coverage"`
	Volume struct {
		Number int `json:"number"`
		Total  int `json:"total_messages"`
	} `json:"volume"`
	Messages []struct {
		message
		Number            int    `json:"number"`
		Imported          bool   `json:"imported"`
		File              string `json:"file"`
		FileMissing       string `json:"file_missing"`
		Transcript        string `json:"transcript"`
		TranscriptBy      string `json:"transcript_by"`
		TranscriptSkipped string `json:"transcript_skipped"`
	} `json:"messages"`
}

// chatWithAna returns a client whose only chat holds some messages, a minute apart and all from Ana.
func chatWithAna(t *testing.T, messages ...sandbox.Message) (*world, *client) {
	t.Helper()
	lines := []sandbox.Line{{Contact: &sandbox.Contact{Phone: sandbox.AnaLimaPhone, Name: sandbox.AnaLimaName}}}
	for i, m := range messages {
		m.Chat, m.Time = sandbox.AnaLimaPhone, time.Now().Add(time.Duration(i-len(messages))*time.Minute)
		lines = append(lines, sandbox.Line{Message: m})
	}
	w := newWorld(t, sandbox.Options{}, lines...)
	w.pair()
	c := w.serve()
	c.settle()
	w.eventually("Ana's name", func() bool { return len(c.call("list_chats", `{"query": "Ana"}`).Chats) > 0 })
	return w, c
}

// export calls whatsapp_get_chat, and waits for the export to be done.
func (c *client) export(format string, args ...any) result {
	c.w.Helper()
	r := c.awaitJob(c.call("get_chat", format, args...))
	if r.Status != "done" {
		c.w.Fatalf("the export is not done: %s", r.raw)
	}
	return r
}

func (c *client) awaitJob(job result) result {
	c.w.Helper()
	c.w.eventually("the job to end", func() bool {
		if job.Status == "running" {
			job = c.call("jobs", `{"op": "wait", "job_id": %s}`, job.JobID)
		}
		return job.Status != "running"
	})
	return job
}

var publishedSchema = sync.OnceValues(func() (*jsonschema.Schema, error) {
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	return compiler.Compile("../docs/export.schema.json")
})

// validExport reads a JSON export, which must follow the published schema.
func (w *world) validExport(text string) exportedJSON {
	w.Helper()
	schema, err := publishedSchema()
	w.ok(err)
	w.ok(schema.Validate(as[any](w, text)))
	return as[exportedJSON](w, text)
}

// poppler runs one of poppler's programs, which must have no complaint.
func (w *world) poppler(program string, args ...string) string {
	w.Helper()
	need.Program(w, program)
	var complaints bytes.Buffer
	cmd := exec.Command(program, args...)
	cmd.Stderr = &complaints
	out, err := cmd.Output()
	if err != nil || complaints.Len() > 0 {
		w.Fatalf("%s: %v %s", program, err, &complaints)
	}
	return string(out)
}

func (w *world) exportedPage(f file) *html.Node {
	w.Helper()
	page, err := html.Parse(strings.NewReader(w.content(f)))
	w.ok(err)
	return page
}

func nodeText(n *html.Node) (text string) {
	for inner := range n.Descendants() {
		if inner.Type == html.TextNode {
			text += inner.Data
		}
	}
	return text
}

func (w *world) exportedRows(f file) [][]string {
	w.Helper()
	text, marked := strings.CutPrefix(w.content(f), "\uFEFF")
	w.equal("byte order mark", marked, true)
	rows, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	w.ok(err)
	return rows
}

// readable is what a reader that is not ours finds in a document, with white space reduced to single spaces.
func (w *world) readable(f file) string {
	w.Helper()
	text := w.content(f)
	switch {
	case strings.HasSuffix(f.Path, ".pdf"):
		text = w.poppler("pdftotext", "-layout", "-enc", "UTF-8", f.Path, "-")
	case strings.HasSuffix(f.Path, ".html"):
		text = nodeText(w.exportedPage(f))
	case strings.HasSuffix(f.Path, ".csv"):
		text = fmt.Sprint(w.exportedRows(f))
	case strings.HasSuffix(f.Path, ".json"):
		w.validExport(text)
	}
	return strings.Join(strings.Fields(text), " ")
}

// inFormats runs a subtest for each format, one after the other, so that a skipped one skips no other.
func inFormats(t *testing.T, c *client, formats []string, test func(w *world, c *client, format string)) {
	for _, format := range formats {
		t.Run(format, func(t *testing.T) {
			w, own := *c.w, *c
			w.TB, own.process = t, &process{w: &w}
			test(&w, &own, format)
		})
	}
}
