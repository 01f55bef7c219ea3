package local

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"maps"
	"net/http"
	"strings"
	"sync"
	"time"

	"wamcp/cmd/wamcp/internal/web/page"
)

const (
	// keyField holds the site's form key, a dot, and a word that is new for each screen shown.
	keyField = "key"
	maxForm  = 1 << 20
)

// Done is how a change ended.
type Done struct {
	// Next is the screen to go to, such as "exports". Home is "./". It is empty only when the page ends.
	Next string
	// Says is shown once at its top, already in the person's language. It may be empty.
	Says string
	// Warns shows that as something to heed, and not as a success.
	Warns bool
}

// Act adds a form's route. The form has {{Key}} among its fields. A form that is sent twice as it stands, by a double click or
// after Back, is carried out once. An error is shown under the form, which keeps what was typed. Closing the tab does not cancel act.
// The form may carry a small file, which stays in memory.
func (s *Site) Act(name string, act func(*Request) (Done, error)) {
	s.handle(http.MethodPost, name, func(r *Request) {
		if !r.readForm() {
			return
		}
		ctx, cancel := context.WithCancel(context.WithoutCancel(r.Context()))
		defer cancel()
		defer context.AfterFunc(s.ctx, cancel)()
		r.Request = r.WithContext(ctx)
		s.attempt(r, r.PostForm.Get(keyField), act)
	})
}

// Answer is [Site.Show] for a form that changes nothing, but whose fields must stay out of an address. It has {{Key}} among them.
func (s *Site) Answer(name string, show func(*Request) error) {
	s.handle(http.MethodPost, name, func(r *Request) {
		if !r.readForm() || !s.accepts(r, r.PostForm.Get(keyField)) {
			return
		}
		if err := show(r); err != nil {
			r.fail(err)
		}
	})
}

// readForm fills in PostForm, or refuses the request. The whole body fits in the memory allowed, so no file is spilled to disk.
func (r *Request) readForm() bool {
	r.Body = http.MaxBytesReader(r.W, r.Body, maxForm)
	err := r.ParseForm()
	if err == nil {
		err = r.ParseMultipartForm(maxForm)
	}
	if err != nil && !errors.Is(err, http.ErrNotMultipart) {
		r.refuse(http.StatusBadRequest, problem{Message: r.T("That is too long for this form. Nothing was changed.")})
		return false
	}
	return true
}

// Receive is [Site.Act] for a multipart form, whose body act reads itself. The key goes in the query: action="NAME?key={{KeyValue}}".
func (s *Site) Receive(name string, act func(*Request) (Done, error)) {
	s.handle(http.MethodPost, name, func(r *Request) { s.attempt(r, r.URL.Query().Get(keyField), act) })
}

// accepts reports whether a form's key is the site's, and otherwise refuses the request.
func (s *Site) accepts(r *Request, key string) bool {
	formKey, _, _ := strings.Cut(key, ".")
	if subtle.ConstantTimeCompare([]byte(formKey), []byte(s.formKey)) != 1 {
		r.refuse(http.StatusForbidden, problem{Message: r.T("This form did not come from wamcp's page. Nothing was changed.")})
		return false
	}
	return true
}

func (s *Site) attempt(r *Request, key string, act func(*Request) (Done, error)) {
	if !s.accepts(r, key) {
		return
	}
	id := sha256.Sum256([]byte(r.URL.RequestURI() + " " + r.PostForm.Encode()))
	done, isRepeat, err := s.attempts.once(id, s.cfg.Now(), func() (Done, error) { return act(r) })
	if err != nil {
		r.fail(err)
		return
	}
	if isRepeat {
		done.Says = strings.TrimSpace(done.Says + " " + r.T("That had already been sent, and was not done again."))
	}
	s.visits.swapSaid(r.visit, done)
	switch {
	case r.Header.Get(byScript) != "":
		page.WriteJSON(r.W, http.StatusOK, answer{Next: done.Next})
	case done.Next == "":
		http.Error(r.W, done.Says, http.StatusOK) // plain text
	default:
		r.Redirect(done.Next)
	}
}

// answer is what the frame's script gets for a form.
type answer struct {
	Next string `json:"next,omitempty"`
	problem
}

// attempts are the forms that are being carried out, or were.
type attempts struct {
	mu   sync.Mutex
	byID map[[sha256.Size]byte]*attempt
}

type attempt struct {
	started time.Time
	// ended is closed once done and err are set.
	ended chan struct{}
	done  Done
	err   error
}

// attemptLife is how long a form is known as sent.
const attemptLife = 24 * time.Hour

// once calls act, unless the same form is under way or has succeeded: then it gives that outcome.
func (all *attempts) once(id [sha256.Size]byte, now time.Time, act func() (Done, error)) (done Done, isRepeat bool, err error) {
	all.mu.Lock()
	if all.byID == nil {
		all.byID = map[[sha256.Size]byte]*attempt{}
	}
	maps.DeleteFunc(all.byID, func(_ [sha256.Size]byte, old *attempt) bool { return now.Sub(old.started) > attemptLife })
	a, isRepeat := all.byID[id]
	if !isRepeat {
		a = &attempt{started: now, ended: make(chan struct{}), err: errors.New("the page crashed")} // until act returns
		all.byID[id] = a
	}
	all.mu.Unlock()
	if isRepeat {
		<-a.ended
		return a.done, true, a.err
	}
	defer close(a.ended)
	if a.done, a.err = act(); a.err != nil {
		all.mu.Lock()
		defer all.mu.Unlock()
		delete(all.byID, id)
	}
	return a.done, false, a.err
}
