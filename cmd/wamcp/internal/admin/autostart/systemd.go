package autostart

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"wamcp/cmd/wamcp/internal/admin/launch"
)

// systemd is a user unit.
type systemd struct {
	launch.Target
	variables []variable
	path      string
}

// The colon turns off the expansion of variables. A stop waits for a send that is under way.
const unit = `[Unit]
Description=Keeps the WhatsApp archive of %s current

[Service]
ExecStart=:%s
%sRestart=on-failure
RestartSec=60
TimeoutStopSec=45

[Install]
WantedBy=default.target
`

func (s systemd) definition() string {
	words := slices.Concat([]string{s.Binary}, arguments(s.Target))
	// systemd refuses these in a program's path, however they are quoted, and takes them in an argument.
	if strings.ContainsAny(s.Binary, `"'\*?[`) {
		words = slices.Concat([]string{"/bin/sh", "-c", `exec "$0" "$@"`}, words)
	}
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "%", "%%")
	for i, word := range words {
		words[i] = `"` + escape.Replace(word) + `"`
	}
	var variables strings.Builder
	for _, v := range s.variables {
		fmt.Fprintf(&variables, "Environment=\"%s=%s\"\n", v.name, escape.Replace(v.value))
	}
	return fmt.Sprintf(unit, s.Name(), strings.Join(words, " "), &variables)
}

func systemctl(ctx context.Context, args ...string) error {
	return run(ctx, "systemctl", append([]string{"--user"}, args...)...)
}

func (s systemd) unit() string { return filepath.Base(s.path) }

func (s systemd) Install(ctx context.Context) error {
	return define(s.path, s.definition(), func() error {
		if err := systemctl(ctx, "daemon-reload"); err != nil {
			return err
		}
		if err := systemctl(ctx, "restart", s.unit()); err != nil {
			return err
		}
		return systemctl(ctx, "enable", s.unit())
	})
}

func (s systemd) Uninstall(ctx context.Context) (bool, error) {
	if defined, err := isDefined(s.path); !defined {
		return false, err
	}
	if err := systemctl(ctx, "disable", "--now", s.unit()); err != nil {
		return true, err
	}
	if err := os.Remove(s.path); err != nil {
		return true, err
	}
	return true, systemctl(ctx, "daemon-reload")
}

func (s systemd) Describe() (entry, log string) { return s.path, "journalctl --user -u " + s.Name() }
