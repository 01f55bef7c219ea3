package tests

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"wamcp/domain/whatsapp/sandbox"
)

func TestTheServiceWaitsForALinkAndThenSyncs(t *testing.T) {
	w := newWorld(t, sandbox.Options{})
	programs := t.TempDir()
	w.ok(os.Symlink("/bin/true", filepath.Join(programs, "systemctl")))
	w.env = append(w.env, "PATH="+programs)
	unit := w.inHome(".config/systemd/user/wamcp.service")
	w.contains("install", w.run("service", "install"), unit)

	w.contains("its PATH", w.textOf(unit), `Environment="PATH=`+programs+`"`)
	start := regexp.MustCompile(`ExecStart=.*`).FindString(w.textOf(unit))
	var words []string
	for _, word := range regexp.MustCompile(`"(.*?)"`).FindAllStringSubmatch(start, -1) {
		words = append(words, word[1])
	}
	w.equal("the program", words[0], w.binary)
	service := w.start(words[1:]...)
	w.eventually("its advice", func() bool { return strings.Contains(service.stderr.String(), " auth`") })
	w.pair()
	w.eventually("its connection", func() bool { return strings.Contains(service.stderr.String(), " connected") })
	w.equal("its exit status", service.interrupt(), 0)

	w.contains("uninstall", w.run("service", "uninstall"), "removed")
	w.contains("once more", w.run("service", "uninstall"), "no service")
	w.equal("without a verb", w.try("service").status, 2)
}
