package extract

import (
	"os/exec"
	"syscall"

	"golang.org/x/sys/windows"
)

// start leaves the default way of cancelling, which ends the command alone.
func start(cmd *exec.Cmd, isLowPriority bool) error {
	if isLowPriority {
		cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.BELOW_NORMAL_PRIORITY_CLASS}
	}
	return cmd.Start()
}
