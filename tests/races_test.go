package tests

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// whatsmeowsRace matches reports of the one race that is not ours to mend. A handshake ends by setting the socket's
// OnDisconnect without its lock, and the socket may be closing just then. domain/whatsapp needs neither outcome.
var whatsmeowsRace = regexp.MustCompile(`[Ww]rite at .*:\n +go\.mau\.fi/whatsmeow/socket\.newNoiseSocket\(\)`)

// watchForRaces fails the test if a process reports a race, however that process was started or ended.
// It comes before the first process, so that its check runs after the last has ended.
func (w *world) watchForRaces() {
	w.Helper()
	dir, err := os.MkdirTemp(buildDir, "races-")
	w.ok(err)
	w.env = append(w.env, fmt.Sprintf("GORACE=atexit_sleep_ms=0 exitcode=0 log_path='%s'", filepath.Join(dir, "report")))
	w.Cleanup(func() {
		files, err := os.ReadDir(dir)
		w.ok(err)
		for _, file := range files {
			reports, err := os.ReadFile(filepath.Join(dir, file.Name()))
			w.ok(err)
			for report := range strings.SplitSeq(string(reports), "==================\n") {
				if strings.Contains(report, "DATA RACE") && !whatsmeowsRace.MatchString(report) {
					w.Errorf("wamcp raced:\n%s", report)
				}
			}
		}
	})
}
