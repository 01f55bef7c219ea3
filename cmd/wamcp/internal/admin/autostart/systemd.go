package autostart

import (
	"context"
	"fmt"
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

var escapeForUnit = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "%", "%%")

func (s systemd) command() string {
	words := slices.Concat([]string{s.Binary}, arguments(s.Target))
	// systemd refuses these in a program's path, however they are quoted, and takes them in an argument.
	if strings.ContainsAny(s.Binary, `"'\*?[`) {
		words = slices.Concat([]string{"/bin/sh", "-c", `exec "$0" "$@"`}, words)
	}
	for i, word := range words {
		words[i] = `"` + escapeForUnit.Replace(word) + `"`
	}
	return strings.Join(words, " ")
}

func (s systemd) definition() string {
	var variables strings.Builder
	for _, v := range s.variables {
		fmt.Fprintf(&variables, "Environment=\"%s=%s\"\n", v.name, escapeForUnit.Replace(v.value))
	}
	return fmt.Sprintf(unit, s.Name(), s.command(), &variables)
}

func (s systemd) State(context.Context) (State, error) {
	return stateOf("systemctl", s.path, s.command())
}

func systemctl(ctx context.Context, args ...string) error {
	return run(ctx, "systemctl", append([]string{"--user"}, args...)...)
}

func (s systemd) unit() string { return filepath.Base(s.path) }

func (s systemd) Install(ctx context.Context) error {
	return define(s.path, s.definition(), func() error {
		for _, args := range [][]string{{"daemon-reload"}, {"restart", s.unit()}, {"enable", s.unit()}} {
			if err := systemctl(ctx, args...); err != nil {
				return err
			}
		}
		return nil
	})
}

func (s systemd) Uninstall(ctx context.Context) (bool, error) {
	existed, err := undefine(s.path, func() error { return systemctl(ctx, "disable", "--now", s.unit()) })
	if err != nil || !existed {
		return existed, err
	}
	return true, systemctl(ctx, "daemon-reload")
}

func (s systemd) Describe() (entry, log string) { return s.path, "journalctl --user -u " + s.Name() }
