// Package verapdf has veraPDF judge whether files are PDF/A-3u. A run takes seconds, so a test gives it all its files at once.
package verapdf

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"wamcp/tests/need"
)

// Need ends the test unless veraPDF can be run. Under -short it never is.
func Need(tb testing.TB) {
	tb.Helper()
	if testing.Short() {
		tb.Skip("veraPDF takes seconds to start")
	}
	need.Program(tb, "verapdf")
}

// Check fails the test for each file that is not PDF/A-3u, with the rules that it breaks.
func Check(tb testing.TB, paths ...string) {
	tb.Helper()
	for i, broken := range BrokenRules(tb, paths...) {
		if len(broken) > 0 {
			tb.Errorf("%s is not PDF/A-3u:\n%s", paths[i], strings.Join(broken, "\n"))
		}
	}
}

// BrokenRules returns, for each file in order, the rules that it breaks. Each starts with its clause and number, as in "6.1.3-1".
func BrokenRules(tb testing.TB, paths ...string) [][]string {
	tb.Helper()
	Need(tb)
	dir := tb.TempDir()
	args := []string{"--flavour", "3u", "--format", "xml", "--maxfailuresdisplayed", "1"}
	for i, path := range paths { // Java reads names by the locale, and veraPDF wants them to end in .pdf
		content, err := os.ReadFile(path)
		if err == nil {
			err = os.WriteFile(filepath.Join(dir, plainName(i)), content, 0o600)
		}
		if err != nil {
			tb.Fatal(err)
		}
		args = append(args, plainName(i))
	}
	var complaints bytes.Buffer
	cmd := exec.CommandContext(tb.Context(), "verapdf", args...)
	cmd.Dir, cmd.Stderr = dir, &complaints
	cmd.Env = append(os.Environ(), "JAVA_OPTS=-XX:TieredStopAtLevel=1 -XX:+UseSerialGC") // a short run gains nothing from Java's optimiser
	output, exit := cmd.Output()                                                         // a broken rule is also an exit status
	var report struct {
		Jobs []job `xml:"jobs>job"`
	}
	if err := xml.Unmarshal(output, &report); err != nil || len(paths) == 0 || len(report.Jobs) != len(paths) {
		tb.Fatalf("veraPDF judged %d of %d files: %v, %v\n%s", len(report.Jobs), len(paths), err, exit, &complaints)
	}
	broken := make([][]string, len(paths))
	for i, job := range report.Jobs {
		if filepath.Base(job.Name) != plainName(i) {
			tb.Fatalf("veraPDF reported on %s in place of %s", job.Name, plainName(i))
		}
		broken[i] = job.brokenRules()
	}
	return broken
}

func plainName(i int) string { return fmt.Sprintf("%04d.pdf", i) }

// job is what veraPDF says of one file.
type job struct {
	Name    string `xml:"item>name"`
	Failure string `xml:"taskException>exceptionMessage"`
	Report  struct {
		Compliant bool `xml:"isCompliant,attr"`
		Rules     []struct {
			Clause      string `xml:"clause,attr"`
			Number      int    `xml:"testNumber,attr"`
			Description string `xml:"description"`
			Place       string `xml:"check>context"`
		} `xml:"details>rule"`
	} `xml:"validationReport"`
}

func (j job) brokenRules() (broken []string) {
	for _, rule := range j.Report.Rules {
		broken = append(broken, fmt.Sprintf("%s-%d: %s (at %s)", rule.Clause, rule.Number, rule.Description, rule.Place))
	}
	if len(broken) == 0 && !j.Report.Compliant {
		return []string{"it could not be read: " + j.Failure}
	}
	return broken
}
