// Package acl checks a Windows access control list. It makes no system calls, so its tests run anywhere.
package acl

import (
	"slices"
	"strings"
)

// Grant is an entry that allows access: to whom, and which rights.
type Grant struct {
	SID  string
	Mask uint32
}

// Everyone is the SID of all users.
const Everyone = "S-1-1-0"

// harmless are the rights to read attributes and the list itself, to pass through a folder, and to wait on a handle.
const harmless = 0x8 | 0x80 | 0x20000 | 0x20 | 0x100000

// trusted are the system and the administrators, who can read anything anyway, and two names for a file's owner.
var trusted = []string{"S-1-5-18", "S-1-5-32-544", "S-1-3-0", "S-1-3-4"}

// appPrefix starts the SIDs of packaged apps and their capabilities. Those get no more than the user who runs them.
const appPrefix = "S-1-15-"

// OtherUser is the SID of somebody other than user who may read or change the file, or "" if nobody may.
func OtherUser(grants []Grant, user string) string {
	for _, grant := range grants {
		isKnown := grant.SID == user || slices.Contains(trusted, grant.SID) || strings.HasPrefix(grant.SID, appPrefix)
		if !isKnown && grant.Mask&^harmless != 0 {
			return grant.SID
		}
	}
	return ""
}
