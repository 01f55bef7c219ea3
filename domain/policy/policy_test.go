package policy_test

import (
	"errors"
	"slices"
	"testing"
	"time"

	"wamcp/domain"
	"wamcp/domain/policy"
	"wamcp/domain/settings"
)

const ana, bruno domain.ChatID = "c_aaaaaaaaaa", "c_bbbbbbbbbb"

// stored is a profile's settings, with a count of how often they were read.
type stored struct {
	*testing.T
	file  settings.File
	reads int
}

func newStored(t *testing.T) *stored { return &stored{T: t, file: settings.NewFile()} }

func (s *stored) set(key, value string, by settings.Authority) {
	s.Helper()
	if _, err := s.file.Set(key, value, by); err != nil {
		s.Fatal(err)
	}
}

func (s *stored) source(opts policy.Options) *policy.Source {
	return policy.NewSource(func() (settings.Settings, error) {
		s.reads++
		return s.file.Parse()
	}, opts, time.Now)
}

func (s *stored) must(p policy.Policy, err error) policy.Policy {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
	return p
}

func allowsNothing(p policy.Policy) bool {
	isEmpty := func(c policy.Chats) bool { return !c.IsAll() && len(c.IDs()) == 0 }
	return isEmpty(p.Readable) && isEmpty(p.Sendable) && domain.HasCode(p.CheckSending(), domain.Forbidden)
}

func TestTheZeroPolicyAllowsNothing(t *testing.T) {
	if !allowsNothing(policy.Policy{}) {
		t.Error("it allows something")
	}
}

func TestSettingsThatCannotBeReadAllowNothing(t *testing.T) {
	broken := errors.New("the disk is gone")
	source := policy.NewSource(func() (settings.Settings, error) { return settings.Settings{}, broken }, policy.Options{}, time.Now)
	if p, err := source.For(t.Context()); !errors.Is(err, broken) || !allowsNothing(p) {
		t.Errorf("got %+v and %v", p, err)
	}
}

func TestTheDefaultsAllowEveryChat(t *testing.T) {
	s := newStored(t)
	if p := s.must(s.source(policy.Options{}).Current()); !p.Readable.IsAll() || !p.Sendable.IsAll() || p.CheckSending() != nil {
		t.Errorf("got %+v", p)
	}
}

func TestACallKeepsItsSnapshotAndAClaimReadsAgain(t *testing.T) {
	s := newStored(t)
	source := s.source(policy.Options{})
	call, err := source.Begin(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	s.set("read_only", "true", settings.ByOwner)
	if !s.must(source.For(call)).MaySend() || s.reads != 1 {
		t.Errorf("the call's policy changed, after %d reads", s.reads)
	}
	if s.must(source.Current()).MaySend() || s.must(source.For(t.Context())).MaySend() {
		t.Error("read_only is not in force outside the call")
	}
}

func TestAProcessOptionBindsOnlyThatProcess(t *testing.T) {
	s := newStored(t)
	source := s.source(policy.Options{ReadOnly: true})
	if s.must(source.Current()).MaySend() {
		t.Error("a read-only process may send")
	}
	if !s.must(source.Shared()).MaySend() {
		t.Error("it holds back the sends that it relays")
	}
}

func TestAToolsReadAllowDoesNotBindTheOwner(t *testing.T) {
	s := newStored(t)
	s.set("read_allow", string(ana+","+bruno), settings.ByOwner)
	s.set("read_allow", string(ana), settings.ByAssistant)
	for forOwner, want := range map[bool][]domain.ChatID{false: {ana}, true: {ana, bruno}} {
		got := s.must(s.source(policy.Options{ForOwner: forOwner}).Current()).Readable
		if got.IsAll() || !slices.Equal(got.IDs(), want) {
			t.Errorf("for the owner: %t; got %+v, want %v", forOwner, got, want)
		}
	}
}

func TestAPeriodIsReadInTheZoneOfTheProcess(t *testing.T) {
	s := newStored(t)
	s.set("timezone", "Asia/Tokyo", settings.ByOwner)
	p := s.must(s.source(policy.Options{Timezone: "America/Manaus"}).Current())
	period, err := p.Period("hoje", time.Date(2026, 3, 10, 2, 0, 0, 0, time.UTC))
	if got := period.From.Format(time.RFC3339); err != nil || got != "2026-03-09T00:00:00-04:00" {
		t.Errorf("today starts at %s: %v", got, err)
	}
}
