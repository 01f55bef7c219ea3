package hosts

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"time"
)

// lastWords end the model's turn.
const lastWords = "Pronto."

type callKind int

// Only Codex has calls that are not of functions.
const (
	functionCall callKind = iota
	searchCall
	scriptCall
)

// call is what the model asks of its host. input is JSON, or JavaScript for a scriptCall.
type call struct {
	kind                   callKind
	namespace, name, input string
}

// dialect is a provider's API.
type dialect interface {
	// asks reports whether a path is that of a request for the model's next step.
	asks(path string) bool
	// read finds the results of tools in a request. One that offers no tools is an aside, such as for a title.
	read(body []byte) (results []string, offersTools bool, err error)
	// events are the stream that makes a call or, if there is none, says lastWords.
	events(id string, c *call) []string
}

// model answers a request that holds n results with the nth call, and waits until a test has given that.
// So a request that the host repeats gets the same answer.
type model struct {
	dialect dialect

	mu       sync.Mutex
	calls    []call
	results  []string
	finished bool
}

// ask has the model make a call next, and returns its index.
func (m *model) ask(c call) int {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.calls = append(m.calls, c)
	return len(m.calls) - 1
}

// result is that of a call, as the host first gave it.
func (m *model) result(index int) (text string, found bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if index >= len(m.results) {
		return "", false
	}
	return m.results[index], true
}

// finish has the model end its turn after the calls that it has.
func (m *model) finish() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.finished = true
}

// next notes a request's results, and gives the call that follows them, which is nil at the end.
func (m *model) next(results []string) (c *call, known bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if len(results) > len(m.results) {
		m.results = append(m.results, results[len(m.results):]...)
	}
	if len(results) < len(m.calls) {
		return new(m.calls[len(results)]), true
	}
	return nil, m.finished
}

func (m *model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.Method != http.MethodPost || !m.dialect.asks(r.URL.Path) {
		http.NotFound(w, r)
		return
	}
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return // the host is gone
	}
	results, offersTools, err := m.dialect.read(body)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	var c *call
	for known := !offersTools; !known; {
		select {
		case <-r.Context().Done():
			return
		case <-time.After(poll):
			c, known = m.next(results)
		}
	}
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range m.dialect.events(fmt.Sprint("step_", len(results)), c) {
		var named struct{ Type string }
		if json.Unmarshal([]byte(event), &named) == nil && named.Type != "" {
			fmt.Fprintf(w, "event: %s\n", named.Type)
		}
		fmt.Fprintf(w, "data: %s\n\n", strings.ReplaceAll(event, "\n", " "))
	}
}
