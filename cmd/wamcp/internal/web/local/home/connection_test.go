package home

import (
	"strings"
	"testing"
	"time"

	"wamcp/cmd/wamcp/internal/remedy"
	"wamcp/cmd/wamcp/internal/web/local"
	"wamcp/domain"
	"wamcp/exports/wording"
)

func TestEveryTroubleOfTheConnectionIsInPlainWords(t *testing.T) {
	const lang = domain.Portuguese
	r := &local.Request{Language: lang, Zone: time.UTC, Voice: remedy.Voice{Page: true, Language: lang}, Words: wording.In(lang)}
	for _, tc := range []struct {
		connection   domain.ConnectionStatus
		problem      domain.Problem
		tone, screen string
	}{
		{domain.Connecting, "", "warn", ""},
		{domain.Disconnected, "", "warn", "computer#login"},
		{domain.Unlinked, "", "warn", "link"},
		{domain.LoggedOut, "", "bad", "link"},
		{domain.Replaced, "", "bad", "link"},
		{domain.Banned, "", "bad", ""},
		{domain.Outdated, "", "bad", ""},
		{domain.Outdated, domain.VersionUnknown, "bad", ""},
		{domain.Connected, domain.VersionUnknown, "warn", ""},
		{domain.Unlinked, domain.NeedsPasskey, "warn", "link"},
		{domain.Disconnected, domain.Unreachable, "warn", ""},
		{domain.Disconnected, domain.KeptOffline, "warn", ""},
		{domain.Disconnected, domain.DiskFull, "bad", ""},
		{domain.Disconnected, domain.StorageFailed, "bad", ""},
		{domain.Disconnected, domain.LeaderStuck, "bad", ""},
		{domain.Disconnected, domain.LeaderUnreachable, "bad", ""},
		{domain.Disconnected, domain.OtherAccount, "bad", ""},
	} {
		got := connectionOf(r, domain.State{Connection: tc.connection, Problem: tc.problem}, nil)
		if got.Headline == "" || got.Advice == "" || strings.ContainsAny(got.Advice, "`_") || got.Tone != tc.tone || got.Way.Screen != tc.screen {
			t.Errorf("%s %s: %+v", tc.connection, tc.problem, got)
		}
	}
	ban := connectionOf(r, domain.State{Connection: domain.Banned, Until: time.Date(2031, 3, 4, 15, 30, 0, 0, time.UTC)}, nil)
	if !strings.Contains(ban.Advice, "04/03/2031, 15:30") {
		t.Errorf("a ban does not say when it ends: %s", ban.Advice)
	}
}
