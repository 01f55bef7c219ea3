package doctor

import (
	"fmt"
	"os/exec"
	"slices"
	"strings"

	"wamcp/cmd/wamcp/internal/admin/hosts"
	"wamcp/cmd/wamcp/internal/admin/launch"
	"wamcp/domain/store/profile"
)

const clientsCheck = "clients"

// clients gives a warning for each registration that cannot serve p as the user expects, or else one good check.
func clients(p profile.Profile) (problems []Check) {
	system, err := launch.ThisSystem()
	if err != nil {
		return []Check{{clientsCheck, Warn, "their files cannot be found: " + err.Error(), "Set the variable to your home folder."}}
	}
	var serving []string
	for _, client := range hosts.Clients {
		path := client.File(system)
		found, err := client.Registrations(path)
		if err != nil {
			problems = append(problems, Check{clientsCheck, Warn, fmt.Sprintf("%s cannot be read: %v", path, err), "Mend that file, if you use " + client.Title + "."})
		}
		for _, r := range found {
			if fault := faultOf(r, p); fault != "" {
				problems = append(problems, Check{clientsCheck, Warn, fmt.Sprintf("%q in %s %s", r.Name, client.Title, fault), fixFor(client, path, r, p)})
			} else if r.Profile != "" && r.Profile.Name() == p.Name() {
				serving = append(serving, client.Title)
			}
		}
	}
	switch {
	case len(problems) > 0:
		return problems
	case len(serving) == 0:
		return []Check{ok(clientsCheck, "no client's user-wide file starts this profile")}
	}
	return []Check{ok(clientsCheck, "registered in %s", strings.Join(slices.Compact(serving), ", "))}
}

// faultOf says what is wrong with a registration, or returns "".
func faultOf(r hosts.Registration, p profile.Profile) string {
	if _, err := exec.LookPath(r.Program); r.Program != "" && err != nil {
		return fmt.Sprintf("starts %s, which is missing or cannot be run", r.Program)
	}
	if r.Profile != "" && r.Profile.Name() == p.Name() && !launch.SameFile(r.Profile.DataDir(), p.DataDir()) {
		return fmt.Sprintf("uses another data folder, %s, and not %s", r.Profile.DataDir(), p.DataDir())
	}
	if len(r.Incomplete) > 0 {
		return fmt.Sprintf("is incomplete (%s), so its tools, the approval page or a proxy may not work", strings.Join(r.Incomplete, ", "))
	}
	return ""
}

// fixFor says how to repair an entry. Setup can repair only the one that is named after the profile.
func fixFor(client hosts.Client, path string, r hosts.Registration, p profile.Profile) string {
	if r.Name == (launch.Target{Profile: p.Name()}).Name() {
		fix := fmt.Sprintf("Run `wamcp setup %s --write` to have it start this wamcp on this folder.", client.ID)
		if r.Profile != "" && !launch.SameFile(r.Profile.DataDir(), p.DataDir()) {
			fix += " If your account is in the other folder, give that as --data-dir instead."
		}
		return fix
	}
	return fmt.Sprintf("Correct that entry in %s, or remove it and run `wamcp setup %s --write` with its --profile.", path, client.ID)
}
