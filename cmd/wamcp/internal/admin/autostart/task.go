package autostart

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"strings"

	"golang.org/x/text/encoding/unicode"

	"wamcp/cmd/wamcp/internal/admin/launch"
)

// task is a task of Windows's scheduler.
type task struct {
	launch.Target
	domain, user string
}

// Only a trigger for one's own login needs no administrator, and only XML can say that.
// By default a task is stopped after three days, and on battery.
//
// RestartOnFailure covers only a program that could not start. One that has ended is started by the
// repeating trigger, which IgnoreNew makes harmless while it runs. A login trigger's own repetition
// would not begin before the next login.
const taskXML = `<?xml version="1.0" encoding="UTF-16"?>
<Task version="1.2" xmlns="http://schemas.microsoft.com/windows/2004/02/mit/task">
  <Triggers>
    <LogonTrigger><UserId>%[1]s</UserId></LogonTrigger>
    <TimeTrigger><Repetition><Interval>PT5M</Interval></Repetition><StartBoundary>2020-01-01T00:00:00</StartBoundary></TimeTrigger>
  </Triggers>
  <Principals><Principal id="Author"><UserId>%[1]s</UserId><LogonType>InteractiveToken</LogonType></Principal></Principals>
  <Settings>
    <MultipleInstancesPolicy>IgnoreNew</MultipleInstancesPolicy>
    <DisallowStartIfOnBatteries>false</DisallowStartIfOnBatteries>
    <StopIfGoingOnBatteries>false</StopIfGoingOnBatteries>
    <ExecutionTimeLimit>PT0S</ExecutionTimeLimit>
    <RestartOnFailure><Interval>PT1M</Interval><Count>255</Count></RestartOnFailure>
  </Settings>
  <Actions Context="Author"><Exec><Command>%[2]s</Command><Arguments>%[3]s</Arguments></Exec></Actions>
</Task>
`

// name includes the user's name, since all users' tasks are in one list.
func (t task) name() string { return t.Name() + " for " + t.user }

func (t task) Describe() (entry, log string) {
	return fmt.Sprintf("the task %q", t.name()), "the window that it opens; closing that stops it for up to five minutes"
}

// quoted quotes a word for a Windows command line. A path holds no quote, but may end in a backslash.
func quoted(word string) string {
	return `"` + word + word[len(strings.TrimRight(word, `\`)):] + `"`
}

func (t task) definition() (string, error) {
	words := arguments(t.Target)
	for i, word := range words {
		words[i] = quoted(word)
	}
	line := strings.Join(words, " ")
	// The scheduler expands these, and has no escape for them.
	if variable := regexp.MustCompile(`%[^%\\\n]+%|\$\(`).FindString(t.Binary + "\n" + line); variable != "" {
		return "", badPathError(variable)
	}
	text := fmt.Sprintf(taskXML, xmlText(t.domain+`\`+t.user), xmlText(quoted(t.Binary)), xmlText(line))
	return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
}

func (t task) schtasks(ctx context.Context, verb string, args ...string) error {
	return run(ctx, "schtasks", append([]string{verb, "/TN", t.name()}, args...)...)
}

func (t task) State(ctx context.Context) (State, error) {
	switch {
	case !isOnPath("schtasks"):
		return NoManager, nil
	case t.schtasks(ctx, "/Query") != nil:
		return Off, ctx.Err()
	}
	return On, nil
}

func (t task) Install(ctx context.Context) error {
	definition, err := t.definition()
	if err != nil {
		return err
	}
	file, err := os.CreateTemp("", "wamcp-task-*.xml")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	_, err = io.WriteString(file, definition)
	if err := errors.Join(err, file.Close()); err != nil {
		return err
	}
	if err := t.schtasks(ctx, "/Create", "/XML", file.Name(), "/F"); err != nil {
		return err
	}
	_ = t.schtasks(ctx, "/End") // an earlier one may be running, and the new one would be ignored
	return t.schtasks(ctx, "/Run")
}

func (t task) Uninstall(ctx context.Context) (bool, error) {
	if _, err := exec.LookPath("schtasks"); err != nil {
		return false, err
	}
	if t.schtasks(ctx, "/Query") != nil {
		return false, ctx.Err()
	}
	// Otherwise the repeating trigger could start it again before it is deleted.
	if err := t.schtasks(ctx, "/Change", "/DISABLE"); err != nil {
		return true, err
	}
	_ = t.schtasks(ctx, "/End") // it may not be running
	return true, t.schtasks(ctx, "/Delete", "/F")
}
