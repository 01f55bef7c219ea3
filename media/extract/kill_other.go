//go:build !unix

package extract

import "os/exec"

// killWithChildren leaves the default, which ends the command alone.
func killWithChildren(*exec.Cmd) {}
