package linking_test

import (
	"log/slog"
	"net/http"
	"testing"

	"wamcp/cmd/wamcp/internal/web/linking"
)

func TestThePageAnswersThroughAForwardedPortButNotToOtherSites(t *testing.T) {
	page, err := linking.Serve(linking.Screen{Step: "scan", Code: "code"}, slog.New(slog.DiscardHandler))
	if err != nil {
		t.Fatal(err)
	}
	defer page.Close()
	// An answer to an earlier screen gets a conflict, which shows that it was let in.
	for _, test := range []struct {
		method, path, origin string
		want                 int
	}{
		{http.MethodGet, "", "", http.StatusOK},
		{http.MethodGet, "code.png", "", http.StatusOK},
		{http.MethodPost, "answer?seen=-1", "http://localhost:9000", http.StatusConflict},
		{http.MethodPost, "answer?seen=-1", "http://other.invalid", http.StatusForbidden},
	} {
		request, err := http.NewRequestWithContext(t.Context(), test.method, page.URL+test.path, nil)
		if err != nil {
			t.Fatal(err)
		}
		request.Host = "localhost:9000"
		request.Header.Set("Origin", test.origin)
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		response.Body.Close()
		if response.StatusCode != test.want {
			t.Errorf("%+v got %d", test, response.StatusCode)
		}
	}
}
