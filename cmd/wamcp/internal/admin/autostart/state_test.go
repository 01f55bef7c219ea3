package autostart

import "testing"

func TestTheStateFollowsTheEntry(t *testing.T) {
	moved := plain
	moved.Binary = "/opt/wamcp"
	for system, ofMoved := range map[string]State{"linux": Elsewhere, "darwin": Elsewhere, "windows": On} {
		m := newMachine(t)
		s := m.service(system, plain)
		want := func(s Service, want State) {
			t.Helper()
			if got, err := s.State(t.Context()); got != want || err != nil {
				t.Errorf("%s: got %q, %v; want %q", system, got, err, want)
			}
		}
		want(s, Off)
		m.ok(s.Install(t.Context()))
		want(s, On)
		want(m.service(system, moved), ofMoved)
		_, err := s.Uninstall(t.Context())
		m.ok(err)
		want(s, Off)
		t.Setenv("PATH", t.TempDir())
		want(s, NoManager)
	}
}
