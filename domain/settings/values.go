package settings

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"wamcp/domain"
	"wamcp/domain/phone"
	"wamcp/domain/text"
)

// validZones holds the names that have been loaded, since the settings are parsed for every call and loading reads a file.
var validZones sync.Map

func zone(value string) (string, error) {
	if _, isValid := validZones.Load(value); isValid {
		return value, nil
	}
	if _, err := time.LoadLocation(value); err != nil || value == "Local" {
		return "", errors.New("must be an IANA zone such as America/Sao_Paulo, or empty for the system's")
	}
	validZones.Store(value, true)
	return value, nil
}

func country(value string) (string, error) {
	value = strings.ToUpper(value)
	if value != "" && !phone.IsCountry(value) {
		return "", errors.New("must be a two-letter country code such as BR, or empty for that of the linked number")
	}
	return value, nil
}

func oneOf[T ~string](choices ...T) func(string) (T, error) {
	return func(value string) (T, error) {
		if choice := T(strings.ToLower(value)); slices.Contains(choices, choice) {
			return choice, nil
		}
		return "", fmt.Errorf("must be one of %v", choices)
	}
}

func boolean(value string) (bool, error) {
	isOn, err := strconv.ParseBool(value)
	if err != nil {
		return false, errors.New("must be true or false")
	}
	return isOn, nil
}

func integer(least, most int) func(string) (int, error) {
	return func(value string) (int, error) {
		n, err := strconv.Atoi(value)
		if err != nil || n < least || n > most {
			return 0, fmt.Errorf("must be a whole number from %d to %d", least, most)
		}
		return n, nil
	}
}

func duration(least, most time.Duration) func(string) (time.Duration, error) {
	return func(value string) (time.Duration, error) {
		d, err := time.ParseDuration(value)
		if err != nil || d < least || d > most {
			return 0, fmt.Errorf("must be a duration with its unit, such as 5s or 10m, from %s to %s", format(least), format(most))
		}
		return d, nil
	}
}

func idList[T domain.ID](value string) (ids []T, err error) {
	for _, item := range strings.FieldsFunc(value, func(r rune) bool { return r == ',' }) {
		id := T(strings.TrimSpace(item))
		if !domain.IsID(id) {
			return nil, fmt.Errorf("must be IDs that start with %s, separated by commas", id.Prefix())
		}
		ids = append(ids, id)
	}
	return ids, nil
}

func prefix(value string) (string, error) {
	if text.Fold(value) == "" || utf8.RuneCountInString(value) > 40 || strings.ContainsAny(value, "\r\n") {
		return "", errors.New("must be one line of 1 to 40 characters, such as /ia")
	}
	return value, nil
}

// ExpandHome reads a leading ~ as a shell would.
func ExpandHome(path string) string {
	rest, found := strings.CutPrefix(path, "~")
	if home, err := os.UserHomeDir(); found && err == nil && (rest == "" || os.IsPathSeparator(rest[0])) {
		return home + rest
	}
	return path
}

func folderList(value string) (dirs []string, err error) {
	for item := range strings.SplitSeq(value, ",") {
		item = ExpandHome(strings.TrimSpace(item))
		if filepath.IsAbs(item) {
			dirs = append(dirs, filepath.Clean(item))
		} else if item != "" {
			return nil, errors.New("must be absolute paths of folders, separated by commas")
		}
	}
	return dirs, nil
}
