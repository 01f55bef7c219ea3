package profile

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestANewProcessOrdersRecordsWithoutReadingThem(t *testing.T) {
	dir := t.TempDir()
	write := func(name, content string) {
		t.Helper()
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	record := func(second int) {
		write(fmt.Sprint("r", second, ".json"), fmt.Sprintf(`{"created_at": %q}`, time.Unix(int64(second), 0).Format(time.RFC3339)))
	}
	expectFirst := func(when, want string) {
		t.Helper()
		entries, err := new(Catalog).NewestFirst(dir, func(id string) bool { return strings.HasPrefix(id, "r") })
		if err != nil {
			t.Fatal(err)
		}
		if got := entries[0].ID + " " + entries[1].ID; got != want {
			t.Errorf("%s: got %s, want %s", when, got, want)
		}
	}
	for second := range 300 {
		record(second)
	}
	expectFirst("at first", "r299 r298")

	write("r299.json", "reading this would lose its date")
	record(300)
	expectFirst("with one more", "r300 r299")

	write(catalogFile, `{"r1": `)
	expectFirst("with the saved dates damaged", "r300 r298")
}
