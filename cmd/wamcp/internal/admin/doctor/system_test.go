package doctor

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"wamcp/domain/store/profile"
)

func TestAProfileUnderAppDataIsWarnedOf(t *testing.T) {
	places := profile.Places{OS: "windows", Home: t.TempDir()}
	const private = "AppData/Local/Packages/Claude_invented/LocalCache"
	if err := os.MkdirAll(filepath.Join(places.Home, private), 0o700); err != nil {
		t.Fatal(err)
	}
	in := func(dir string) profile.Profile {
		return profile.Profile(filepath.Join(places.Home, dir, "profiles", "default"))
	}
	if got := (examiner{}).location(places, in(".wamcp")); got != nil {
		t.Errorf("the default folder: got %+v", got)
	}
	for dir, want := range map[string]string{"AppData/Local/wamcp": "may not see", private + "/Local/wamcp": "deletes it"} {
		got := examiner{}.location(places, in(dir))
		if len(got) != 1 || !strings.Contains(got[0].Detail, want) || !strings.Contains(got[0].Fix, places.NewDataDir()) {
			t.Errorf("%s: got %+v", dir, got)
		}
	}
}
