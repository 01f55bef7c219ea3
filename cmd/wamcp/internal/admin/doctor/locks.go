package doctor

import (
	"fmt"
	"path/filepath"

	"wamcp/domain/store/locks"
	"wamcp/domain/store/profile"
)

// stoppedHolders has a failed check for each stopped process that keeps the others from the profile.
func stoppedHolders(p profile.Profile) (checks []Check) {
	named := map[int]bool{}
	for _, holder := range locks.Stopped(string(p)) {
		if named[holder.PID] {
			continue
		}
		named[holder.PID] = true
		fix := fmt.Sprintf("Resume it, with `fg` in its terminal or `kill -CONT %d`, or end it with `kill -KILL %[1]d`. Neither harms the archive.", holder.PID)
		checks = append(checks, Check{"locks", Fail, holder.Refusal(filepath.Base(holder.File)).Message, fix})
	}
	return checks
}
