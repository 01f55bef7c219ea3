package launch

import (
	"os"
	"os/exec"
)

// Start runs this same wamcp with args, apart from this process: it outlives it, and shares none of its streams.
func Start(args ...string) error {
	_, err := Spawn(args...)
	return err
}

// Process is a wamcp that this one has started.
type Process struct {
	process *os.Process
	ended   chan struct{}
}

// Spawn is [Start] for a caller that follows the process.
func Spawn(args ...string) (*Process, error) {
	binary, err := os.Executable()
	if err != nil {
		return nil, err
	}
	cmd := exec.Command(binary, args...)
	cmd.SysProcAttr = apart()
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	p := &Process{process: cmd.Process, ended: make(chan struct{})}
	go func() {
		defer close(p.ended)
		_ = cmd.Wait() // it has no one to tell how it ended
	}()
	return p, nil
}

// IsRunning reports whether it has yet to end.
func (p *Process) IsRunning() bool {
	select {
	case <-p.ended:
		return false
	default:
		return true
	}
}

// Stop interrupts it or, on Windows, which has no such signal, kills it.
func (p *Process) Stop() {
	if p.process.Signal(os.Interrupt) != nil {
		_ = p.process.Kill() // it may have ended
	}
}
