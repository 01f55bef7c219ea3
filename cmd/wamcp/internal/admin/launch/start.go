package launch

import (
	"os"
	"os/exec"
)

// Start runs this same wamcp with args, apart from this process: it outlives it, and shares none of its streams.
func Start(args ...string) error {
	binary, err := os.Executable()
	if err != nil {
		return err
	}
	cmd := exec.Command(binary, args...)
	cmd.SysProcAttr = apart()
	if err := cmd.Start(); err != nil {
		return err
	}
	go cmd.Wait() //nolint:errcheck // only so that it leaves no zombie
	return nil
}
