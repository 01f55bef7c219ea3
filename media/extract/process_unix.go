//go:build unix

package extract

import (
	"os/exec"
	"syscall"
)

// lowPriority is a nice value that leaves other programs nine tenths of a busy processor.
const lowPriority = 10

// start puts the command in a group of its own, which is ended together. That is needed for LibreOffice,
// whose command only starts the process that works.
func start(cmd *exec.Cmd, isLowPriority bool) error {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	if err := cmd.Start(); err != nil {
		return err
	}
	if isLowPriority {
		_ = syscall.Setpriority(syscall.PRIO_PGRP, cmd.Process.Pid, lowPriority) // it fails if that is lower already, or it has ended
	}
	return nil
}
