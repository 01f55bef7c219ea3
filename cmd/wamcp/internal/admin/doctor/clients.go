package doctor

import (
	"os/exec"
	"slices"
	"strings"

	"wamcp/cmd/wamcp/internal/admin/hosts"
	"wamcp/cmd/wamcp/internal/admin/launch"
	"wamcp/domain/store/profile"
)

const clientsCheck = "clients"

// clients gives a warning for each registration that cannot serve p as the user expects, or else one good check.
func (e examiner) clients(p profile.Profile) (problems []Check) {
	system, err := launch.ThisSystem()
	if err != nil {
		return []Check{finding(clientsCheck, Warn, e.T("their files cannot be found: %s", e.Translate(err.Error())), e.T("Set the variable to your home folder."))}
	}
	var serving []string
	for _, client := range hosts.Clients {
		path := client.File(system)
		found, err := client.Registrations(path)
		if err != nil {
			detail := e.T("%s cannot be read: %s ## check", path, e.Translate(err.Error()))
			problems = append(problems, finding(clientsCheck, Warn, detail, e.T("Mend that file, if you use %s.", client.Title)))
		}
		for _, r := range found {
			if fault := e.faultOf(r, p); fault != "" {
				check := Check{Name: clientsCheck, Status: Warn, Detail: e.T("%q in %s %s ## an entry, its client and its fault", r.Name, client.Title, fault)}
				check.Fix, check.Repair = e.fixFor(client, path, r, p)
				problems = append(problems, check)
			} else if r.Profile != "" && r.Profile.Name() == p.Name() {
				serving = append(serving, client.Title)
			}
		}
	}
	switch {
	case len(problems) > 0:
		return problems
	case len(serving) == 0:
		return []Check{e.ok(clientsCheck, "no client's user-wide file starts this profile")}
	}
	return []Check{e.ok(clientsCheck, "registered in %s ## check", strings.Join(slices.Compact(serving), ", "))}
}

// faultOf says what is wrong with a registration, or returns "".
func (e examiner) faultOf(r hosts.Registration, p profile.Profile) string {
	if _, err := exec.LookPath(r.Program); r.Program != "" && err != nil {
		return e.T("starts %s, which is missing or cannot be run", r.Program)
	}
	if r.Profile != "" && r.Profile.Name() == p.Name() && !launch.SameFile(r.Profile.DataDir(), p.DataDir()) {
		return e.T("uses another data folder, %s, and not %s", r.Profile.DataDir(), p.DataDir())
	}
	if len(r.Incomplete) > 0 {
		return e.T("is incomplete (%s), so its tools, the approval page or a proxy may not work", strings.Join(r.Incomplete, ", "))
	}
	return ""
}

// fixFor says how to repair an entry. Setup can repair only the one that is named after the profile.
func (e examiner) fixFor(client hosts.Client, path string, r hosts.Registration, p profile.Profile) (string, Repair) {
	if r.Name != (launch.Target{Profile: p.Name()}).Name() {
		return e.fix("Correct that entry in %s, or remove it and run `wamcp setup %s --write` with its --profile.",
			"Correct that entry in %[1]s, or remove it.", path, client.ID), Repair{}
	}
	fix := e.fix("Run `wamcp setup %[1]s --write` to have it start this wamcp on this folder.",
		"Register wamcp in %[2]s again, then quit that assistant and open it again.", client.ID, client.Title)
	if r.Profile != "" && !launch.SameFile(r.Profile.DataDir(), p.DataDir()) {
		fix += " " + e.fix("If your account is in the other folder, give that as --data-dir instead.", "If your account is in the other folder, leave it as it is.")
	}
	return fix, Repair{Kind: RepairClient, Client: client.ID}
}
