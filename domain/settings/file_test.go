package settings

import (
	"strings"
	"testing"
	"time"

	"wamcp/domain"
)

func TestDecodeRefusesWhatCouldHideARule(t *testing.T) {
	for content, says := range map[string]string{
		" ":                                   "empty",
		"{\n\"version\" 1}":                   "line 2",
		`[]`:                                  "not a JSON object",
		`{"values": {}}`:                      `lacks "version"`,
		`{"version": "1", "values": {}}`:      "no quotes",
		`{"version": 1}`:                      `lacks "values"`,
		`{"version": 1, "Values": {}}`:        "belong",
		`{"version": 1, "read_only": "true"}`: `outside "values"`,
		`{"version": 1, "values": {"Read_Only": "true"}}`:                       "must be written",
		`{"version": 1, "values": {"readonly": "true"}}`:                        "no setting",
		`{"version": 1, "values": {"read_only": true}}`:                         "double quotes",
		`{"version": 1, "values": {"read_allow": null}}`:                        "double quotes",
		`{"version": 1, "values": {"read_only": "true", "read_only": "false"}}`: "twice",
	} {
		if _, err := Decode([]byte(content)); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("%s: got %v, want %q", content, err, says)
		}
	}
}

func TestEveryDefaultIsValid(t *testing.T) {
	file := NewFile()
	for _, name := range KeyNames() {
		if _, err := file.Set(name, Default(name), ByOwner); err != nil {
			t.Error(err)
		}
	}
	if _, err := file.Parse(); err != nil {
		t.Error(err)
	}
}

func TestAToolOnlyTightens(t *testing.T) {
	for _, c := range []struct {
		key, owners, tools string
		allowed            bool
	}{
		{"read_only", "false", "true", true},
		{"read_only", "true", "false", false},
		{"approval", "risky", "always", true},
		{"approval", "risky", "phrase", false},
		{"read_allow", "", "c_a", true},
		{"read_allow", "c_a,c_b", "c_a", true},
		{"read_allow", "c_a", "c_b", false},
		{"read_allow", "c_a", "", false},
		{"trusted_chats", "c_a", "", true},
		{"trusted_chats", "", "c_a", false},
		{"action_ttl", "10m", "1m", true},
		{"action_ttl", "10m", "1s", false},
		{"send_per_minute", "20", "1", false},
		{"inbox_from", "", "p_a", false},
		{"retention_days", "0", "1", false},
	} {
		file := NewFile()
		file.Values[c.key] = c.owners
		changed, err := file.Set(c.key, c.tools, ByAssistant)
		if changed != c.allowed || domain.HasCode(err, domain.Forbidden) == c.allowed {
			t.Errorf("%+v: changed %t, with %v", c, changed, err)
		}
	}
}

func TestTheOwnersValueOutlastsChangesByTools(t *testing.T) {
	file := NewFile()
	file.Values["send_per_minute"] = "30"
	for value := range strings.FieldsSeq("29 28 27 26 25 24 23") {
		if _, err := file.Set("send_per_minute", value, ByAssistant); err != nil {
			t.Fatal(err)
		}
	}
	if s, _ := file.Parse(); len(s.ToolChanges) != changesKept || s.ToolChanges[0].Old != "30" {
		t.Errorf("on record: %+v", s.ToolChanges)
	}
	file.Values["send_per_minute"] = "40"
	if s, _ := file.Parse(); len(s.ToolChanges) != 0 {
		t.Errorf("on record after the owner's edit: %+v", s.ToolChanges)
	}
}

func TestASecretIsStoredAndNeverListed(t *testing.T) {
	file := NewFile()
	if _, err := file.Set("speech_key", "invented", ByOwner); err != nil {
		t.Fatal(err)
	}
	s, _ := file.Parse()
	if listed, _ := s.List("speech_key"); s.Speech.Key != "invented" || listed[0].Value != "(hidden)" {
		t.Errorf("listed %v", listed)
	}
}

func TestRetentionMovesAtMidnightUTC(t *testing.T) {
	midnight := time.Date(2026, time.March, 10, 0, 0, 0, 0, time.UTC)
	if got := (Settings{RetentionDays: 5}).KeptFrom(midnight.Add(23 * time.Hour)); !got.Equal(midnight.AddDate(0, 0, -5)) {
		t.Errorf("kept from %v", got)
	}
}
