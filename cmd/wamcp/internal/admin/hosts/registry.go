package hosts

import (
	"os/exec"
	"sync"

	"wamcp/cmd/wamcp/internal/admin/launch"
)

// State says whether a client starts a target.
type State string

// The states.
const (
	Absent     State = "absent"
	Registered State = "registered"
	// Stale means that the entry of the target's name opens another data folder, is incomplete, or has lost its program.
	Stale State = "stale"
	// Invented means that the entry of the target's name serves the sandbox, which writing would not change.
	Invented State = "invented"
	// Unreadable is for a file that cannot be parsed.
	Unreadable State = "unreadable"
	// ByExtension means that Claude Desktop's extension takes the place of an entry. So it does when it is
	// ExtensionOff, or ExtensionSwitched to the sandbox when the profile is wanted, or the other way round.
	ByExtension       State = "extension"
	ExtensionOff      State = "extension_off"
	ExtensionSwitched State = "extension_switched"
)

// Standing is a client as it is found on this computer.
type Standing struct {
	Client
	IsFound bool
	State   State
	// Path is its file, and Err why that is Unreadable.
	Path string
	Err  error
}

// IsReady reports whether the client starts the target.
func (s Standing) IsReady() bool { return s.State == Registered || s.State == ByExtension }

// NeedsEntry reports whether writing the entry would make it so.
func (s Standing) NeedsEntry() bool { return s.State == Absent || s.State == Stale }

// Registry has one target in the clients of one computer.
type Registry struct {
	System launch.System
	Target launch.Target
}

// Standings has every client, in the order of [Clients].
func (r Registry) Standings() (all []Standing) {
	for _, c := range Clients {
		all = append(all, r.standing(c))
	}
	return all
}

func (r Registry) standing(c Client) Standing {
	s := Standing{Client: c, IsFound: c.IsInstalled(r.System), State: Absent, Path: c.File(r.System)}
	if c.hasExtensions {
		if s.State = extensionState(r.System, r.Target); s.State != Absent {
			s.IsFound = true
			return s
		}
	}
	entries, err := c.Registrations(s.Path)
	if err != nil {
		s.State, s.Err = Unreadable, err
		return s
	}
	for _, entry := range entries {
		switch {
		case entry.starts(r.Target):
			s.State = Registered
			return s
		case entry.Name != r.Target.Name():
		case entry.Sandbox && !r.Target.Sandbox:
			s.State = Invented
		default:
			s.State = Stale
		}
	}
	return s
}

// starts reports whether the entry works, and opens what the target does. Its binary may be another.
func (r Registration) starts(t launch.Target) bool {
	if _, err := exec.LookPath(r.Program); r.Program != "" && err != nil || len(r.Incomplete) > 0 {
		return false
	}
	if t.Sandbox {
		return r.Sandbox
	}
	return r.Profile != "" && r.Profile.Name() == t.Profile && launch.SameFile(r.Profile.DataDir(), t.DataDir)
}

// registering keeps two requests from writing one file at once.
var registering sync.Mutex

// Register is [Client.Write] for a client that needs an entry. It leaves any other alone, so none gets wamcp twice.
func (r Registry) Register(c Client) (Outcome, error) {
	registering.Lock()
	defer registering.Unlock()
	s := r.standing(c)
	if !s.NeedsEntry() && s.State != Unreadable {
		return Outcome{}, nil
	}
	return c.Write(s.Path, r.Target)
}
