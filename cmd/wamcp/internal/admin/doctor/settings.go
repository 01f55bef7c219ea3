package doctor

import (
	"cmp"
	"strings"
	"time"

	"wamcp/dates"
	"wamcp/domain"
	"wamcp/domain/settings"
	"wamcp/domain/store/profile"
)

// checkSettings reports the main settings, the changes that tools have made, and how to undo those.
func (e examiner) checkSettings(rules settings.Settings) Check {
	check := e.ok("settings", "approval is %s; read_only is %t", rules.Approval, rules.ReadOnly)
	if e.Page {
		check = e.ok("settings", "they are in order ## settings")
	}
	if len(rules.ToolChanges) == 0 {
		return check
	}
	empty := e.T("empty ## setting")
	var changes, commands []string
	for _, c := range rules.ToolChanges {
		changes = append(changes, e.T("%s from %s to %s, at %s, by %s",
			c.Key, cmp.Or(c.Old, empty), cmp.Or(c.New, empty), e.moment(c.At), e.Translate(string(c.By))))
	}
	for _, key := range settings.KeyNames() {
		if changes := rules.ToolChanges.Of(key); len(changes) > 0 {
			// Tools change only zones, words, numbers and IDs, which need no quotes.
			commands = append(commands, "`"+strings.TrimSpace("wamcp config set "+key+" "+changes[0].Old)+"`")
		}
	}
	check.Detail += e.T(". Tools changed %s", strings.Join(changes, "; "))
	if e.Page { // whose screen Rules shows each change, in plain words
		check.Detail = e.T("an assistant has changed some of them ## settings")
	}
	return check.with(Warn, e.fix("To undo, run %s. To keep a change as your own, set the value yourself.",
		"To undo a change, or keep it as your own, set the value yourself under Rules or This computer.", strings.Join(commands, ", ")))
}

func (e examiner) brokenSettings(err error) Check {
	check := e.broken("settings", err, "")
	if suggests(err, domain.RepairSettings, profile.SetOrRepair) {
		return check.mendedBy(RepairSettings)
	}
	return check
}

func (e examiner) timezone(flag, setting string) Check {
	fix := e.fix("Run `wamcp config set timezone America/Sao_Paulo`, or name your own zone.", "Choose your time zone under This computer.")
	name := cmp.Or(flag, setting)
	zone, err := dates.Zone(name)
	if err != nil {
		return e.broken("timezone", err, fix)
	}
	now := time.Now().In(zone)
	if _, offset := now.Zone(); name == "" && offset == 0 {
		return finding("timezone", Warn, e.T("the system's zone is %s, so \"hoje\" may not be your day", zone), fix).mendedBy(RepairTimezone)
	}
	return e.ok("timezone", "%s, where it is %s", zone, e.wallClock(now))
}
