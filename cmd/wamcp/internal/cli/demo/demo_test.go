package demo_test

import (
	"strings"
	"testing"

	"wamcp/cmd/wamcp/internal/app"
	"wamcp/cmd/wamcp/internal/cli/demo"
	"wamcp/domain"
	"wamcp/domain/policy"
)

// TestMainJobInOneProcess puts every layer, from MCP to whatsmeow, under the race detector.
func TestMainJobInOneProcess(t *testing.T) {
	s, err := app.OpenSandbox(t.Context(), app.Options{Options: policy.Options{Timezone: "America/Sao_Paulo"}})
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	var out strings.Builder
	if err := s.Run(t.Context(), app.Connected, func() error { return demo.Run(t.Context(), s, &out, domain.English, t.TempDir()) }); err != nil {
		t.Fatal(err)
	}
	if complete := strings.Count(out.String(), "complete (period_covered)"); complete != 3 {
		t.Errorf("%d of 3 answers are complete:\n%s", complete, &out)
	}
}
