package acl

import "testing"

func TestStrangers(t *testing.T) {
	const (
		me, colleague, users = "S-1-5-21-1-2-3-1001", "S-1-5-21-1-2-3-1002", "S-1-5-32-545" // invented but for the last
		full, read, traverse = 0x1f01ff, 0x1200a9, 0x100020
	)
	for _, c := range []struct {
		name string
		more Grant
		want string
	}{
		{"a user's own folder", Grant{"S-1-3-0", 0x10000000}, ""},
		{"a packaged app's", Grant{"S-1-15-2-1-2-3", full}, ""},
		{"passing through", Grant{users, traverse}, ""},
		{"the root of a drive", Grant{users, read}, users},
		{"a colleague who may only write", Grant{colleague, 0x2}, colleague},
		{"generic rights", Grant{Everyone, 0x80000000}, Everyone},
	} {
		grants := []Grant{{"S-1-5-18", full}, {"S-1-5-32-544", full}, {me, full}, c.more}
		if got := OtherUser(grants, me); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}
