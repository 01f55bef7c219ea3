package main

import (
	"slices"
	"strings"
)

// bundleFlags are those that .packaging/manifest.json fills from the extension's form.
var bundleFlags = []string{"--profile", "--read-only", "--sandbox"}

// withoutBlankFields drops a flag of serve whose field was left blank or never filled in, so that its
// default holds. For any other command a blank profile stays an error: `logout` must not guess an account.
func withoutBlankFields(args []string) []string {
	if len(args) == 0 || args[0] != "serve" {
		return args
	}
	var kept []string
	for _, arg := range args {
		flag, value, hasValue := strings.Cut(arg, "=")
		value = strings.TrimSpace(value)
		switch {
		case !hasValue || !slices.Contains(bundleFlags, flag):
			kept = append(kept, arg)
		case value != "" && !strings.HasPrefix(value, "${user_config."):
			kept = append(kept, flag+"="+value)
		}
	}
	return kept
}
