package settings

import (
	"strings"
	"testing"
)

func TestAnAuthoritysLoginIsStoredAndNeverListed(t *testing.T) {
	for address, shown := range map[string]string{
		"":                                       "",
		"http://act.example/tsa":                 "http://act.example/tsa",
		"https://helena:s3gredo@act.example/tsa": "https://(hidden)@act.example/tsa",
		"https://he@lena:s3gr@edo@act.example":   "https://(hidden)@act.example",
		"http://helena:s3gredo@192.168.0.9:318":  "http://(hidden)@192.168.0.9:318",
		"https://act.example/tsa?key=s3gredo":    "https://act.example/tsa?(hidden)",
	} {
		file := File{Values: map[string]string{}}
		if _, err := file.Set("timestamp_url", address, ByOwner); err != nil {
			t.Fatalf("%s: %v", address, err)
		}
		s, _ := file.Parse() // what it lists is checked
		if listed, _ := s.List("timestamp_url"); string(s.TimestampURL) != address || listed[0].Value != shown {
			t.Errorf("%s is stored as %s, and listed as %v", address, string(s.TimestampURL), listed)
		}
	}
}

func TestAWrongAuthoritysAddressIsRefusedAndNotRepeated(t *testing.T) {
	for address, want := range map[string]string{
		"act.example":                           "starts with https://",
		"ftp://helena:s3gredo@act.example":      "starts with https://",
		"https://":                              "starts with https://",
		"https://act.example/tsa?(hidden)":      "starts with https://",
		"http://helena:s3gredo@act.example":     "to hold a password",
		"https://helena:s3gr/edo@act.example":   "percent-encoded",
		"https://helena:12/s3gredo@act.example": "percent-encoded",
		"https://helena:s3gr%xyz@act.example":   "percent-encoded",
	} {
		if err := Check("timestamp_url", address); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "s3gr") {
			t.Errorf("%s: %v", address, err)
		}
	}
}
