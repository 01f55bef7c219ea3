package doctor

import (
	"fmt"
	"io/fs"
	"os/exec"
	"path/filepath"
	"strings"
	"unsafe"

	"golang.org/x/sys/windows"

	"wamcp/cmd/wamcp/internal/admin/doctor/acl"
	"wamcp/cmd/wamcp/internal/admin/launch"
	"wamcp/domain/store/profile"
)

// exposure says whom else the access control list of path lets in, and gives the command that repairs it. Both are "" if nobody.
func (e examiner) exposure(p profile.Profile, path string, entry fs.DirEntry) (fault, fix string, err error) {
	if !entry.IsDir() && !entry.Type().IsRegular() { // a link, or the socket
		return "", "", nil
	}
	user, err := windows.GetCurrentProcessToken().GetTokenUser()
	if err != nil {
		return "", "", err
	}
	grants, err := readGrants(path)
	if err != nil {
		return "", "", err
	}
	me := user.User.Sid.String()
	other := acl.OtherUser(grants, me)
	if other == "" {
		return "", "", nil
	}
	var lines []string
	for _, args := range privacySteps(p, me) {
		lines = append(lines, launch.ShellLine("windows", append([]string{"icacls"}, args...)...))
	}
	return e.Translate("lets in " + accountName(other)), strings.Join(lines, "; "), nil
}

// privacySteps are the arguments of icacls that make all in the profile inherit from its folder, and give that to one user.
func privacySteps(p profile.Profile, sid string) [][]string {
	return [][]string{{string(p), "/reset", "/t", "/q"}, {string(p), "/inheritance:r", "/grant:r", "*" + sid + ":(OI)(CI)F"}}
}

// makePrivate runs the commands that exposure gives.
func makePrivate(p profile.Profile) error {
	user, err := windows.GetCurrentProcessToken().GetTokenUser()
	if err != nil {
		return err
	}
	system, err := windows.GetSystemDirectory()
	if err != nil {
		return err
	}
	for _, args := range privacySteps(p, user.User.Sid.String()) {
		if err := exec.Command(filepath.Join(system, "icacls.exe"), args...).Run(); err != nil {
			return fmt.Errorf("icacls: %w", err)
		}
	}
	return nil
}

func readGrants(path string) (grants []acl.Grant, err error) {
	access, err := windows.GetNamedSecurityInfo(path, windows.SE_FILE_OBJECT, windows.DACL_SECURITY_INFORMATION)
	if err != nil {
		return nil, &fs.PathError{Op: "read the access rights of", Path: path, Err: err}
	}
	var list *windows.ACL
	if access != nil {
		list, _, _ = access.DACL() // it fails only where there is no list
	}
	if list == nil { // as on a FAT drive
		return []acl.Grant{{SID: acl.Everyone, Mask: windows.GENERIC_ALL}}, nil
	}
	for i := range uint32(list.AceCount) {
		var entry *windows.ACCESS_ALLOWED_ACE
		if err := windows.GetAce(list, i, &entry); err != nil {
			return nil, err
		}
		if entry.Header.AceType == windows.ACCESS_ALLOWED_ACE_TYPE {
			sid := (*windows.SID)(unsafe.Pointer(&entry.SidStart))
			grants = append(grants, acl.Grant{SID: sid.String(), Mask: uint32(entry.Mask)})
		}
	}
	return grants, nil
}

// accountName gives the SID itself where Windows knows no name for it.
func accountName(text string) string {
	sid, err := windows.StringToSid(text)
	if err != nil {
		return text
	}
	name, _, _, err := sid.LookupAccount("")
	if err != nil {
		return text
	}
	return name
}
