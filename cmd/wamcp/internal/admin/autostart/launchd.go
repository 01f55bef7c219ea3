package autostart

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"wamcp/cmd/wamcp/internal/admin/launch"
)

// launchd is a launch agent.
type launchd struct {
	launch.Target
	variables []variable
	library   string
}

const plist = `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
	<key>Label</key><string>%s</string>
	<key>ProgramArguments</key>
	<array>
%s	</array>
	<key>EnvironmentVariables</key>
	<dict>
%s	</dict>
	<key>RunAtLoad</key><true/>
	<key>KeepAlive</key><dict><key>SuccessfulExit</key><false/></dict>
	<key>ThrottleInterval</key><integer>60</integer>
	<key>ExitTimeOut</key><integer>45</integer>
	<key>StandardErrorPath</key><string>%s</string>
</dict>
</plist>
`

func (l launchd) label() string { return "local." + l.Name() }

func (l launchd) Describe() (entry, log string) {
	return filepath.Join(l.library, "LaunchAgents", l.label()+".plist"), filepath.Join(l.library, "Logs", l.Name()+".log")
}

func (l launchd) command() string {
	var words strings.Builder
	for _, word := range append([]string{l.Binary}, arguments(l.Target)...) {
		fmt.Fprintf(&words, "\t\t<string>%s</string>\n", xmlText(word))
	}
	return words.String()
}

func (l launchd) definition() string {
	var variables strings.Builder
	for _, v := range l.variables {
		fmt.Fprintf(&variables, "\t\t<key>%s</key><string>%s</string>\n", v.name, xmlText(v.value))
	}
	_, log := l.Describe()
	return fmt.Sprintf(plist, l.label(), l.command(), &variables, xmlText(log))
}

func (l launchd) State(context.Context) (State, error) {
	path, _ := l.Describe()
	return stateOf("launchctl", path, l.command())
}

func session() string { return fmt.Sprintf("gui/%d", os.Getuid()) }

// unload stops the agent and waits until it is gone. bootout does not wait, and until then the agent cannot be loaded again.
func (l launchd) unload(ctx context.Context) error {
	agent := session() + "/" + l.label()
	isLoaded := func() bool { return run(ctx, "launchctl", "print", agent) == nil }
	if !isLoaded() {
		return ctx.Err()
	}
	refusal := run(ctx, "launchctl", "bootout", agent)
	for deadline := time.Now().Add(time.Minute); isLoaded(); time.Sleep(250 * time.Millisecond) {
		if time.Now().After(deadline) {
			return errors.Join(refusal, fmt.Errorf("%s did not stop", agent))
		}
	}
	return ctx.Err()
}

func (l launchd) Install(ctx context.Context) error {
	path, _ := l.Describe()
	return define(path, l.definition(), func() error {
		if err := l.unload(ctx); err != nil {
			return err
		}
		return run(ctx, "launchctl", "bootstrap", session(), path)
	})
}

func (l launchd) Uninstall(ctx context.Context) (bool, error) {
	path, _ := l.Describe()
	return undefine(path, func() error { return l.unload(ctx) })
}
