//go:build unix

package extract

import (
	"os/exec"
	"syscall"
)

// killWithChildren is needed for LibreOffice, whose command only starts the process that works.
func killWithChildren(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
