package page

import (
	"encoding/json"
	"mime"
	"net/http"
	"slices"
	"strings"
	"unicode"
)

const (
	policyHeader = "Content-Security-Policy"
	ownFormsOnly = "; form-action 'self'"
	// policy allows no script, no frame around the page, and nothing from or to another origin.
	// Its exceptions are a page's own script ([Renderer.Show]) and [AllowRedirectAfterForm].
	policy = "default-src 'none'; img-src 'self'; media-src 'self'; style-src 'unsafe-inline'; base-uri 'none'; frame-ancestors 'none'" + ownFormsOnly
)

// WithHeaders gives every response of next the headers that protect it in a browser. Each server wraps all its routes in it.
func WithHeaders(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set(policyHeader, policy)
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("X-Robots-Tag", "noindex")
		header.Set("Cache-Control", "no-store")
		// Addresses hold secrets, so no other site may learn them. Under no-referrer, a form's Origin would be "null".
		header.Set("Referrer-Policy", "same-origin")
		next.ServeHTTP(w, r)
	})
}

// AsApplication is for the local page, whose script and style are files of its own. Nothing inline runs or styles,
// and other origins, such as another port of this computer, cannot load its files.
func AsApplication(w http.ResponseWriter) {
	w.Header().Set(policyHeader, strings.Replace(policy, "style-src 'unsafe-inline'", "style-src 'self'; script-src 'self'; connect-src 'self'", 1))
	w.Header().Set("Cross-Origin-Resource-Policy", "same-origin")
	w.Header().Set("Cross-Origin-Opener-Policy", "same-origin")
}

// AllowRedirectAfterForm is for a page whose form leads to another origin, as OAuth consent does.
// Browsers apply form-action to the redirects that follow a form too.
func AllowRedirectAfterForm(w http.ResponseWriter) {
	w.Header().Set(policyHeader, strings.Replace(w.Header().Get(policyHeader), ownFormsOnly, "", 1))
}

// AsMedia marks the response as somebody else's file, which the browser may display but which can run nothing.
func AsMedia(w http.ResponseWriter, contentType string) {
	w.Header().Set("Content-Type", contentType)
	w.Header().Add(policyHeader, "sandbox allow-downloads")
}

// playable are the types that a browser shows without running anything.
var playable = []string{"image/jpeg", "image/png", "image/gif", "image/webp", "audio/ogg", "audio/mpeg", "audio/mp4", "video/mp4"}

// PlayableType is the type to give [AsMedia] for a file whose sender stated one. It is empty for a file that is only downloaded.
func PlayableType(stated string) string {
	if mediaType, _, err := mime.ParseMediaType(stated); err == nil && slices.Contains(playable, mediaType) {
		return mediaType
	}
	return ""
}

// AsDownload makes the browser save the response and never display it, whatever type its sender claimed.
func AsDownload(w http.ResponseWriter, name string) {
	AsMedia(w, "application/octet-stream")
	name = strings.Map(func(r rune) rune {
		if r == '/' || r == '\\' || unicode.In(r, unicode.Cc, unicode.Bidi_Control) {
			return '_'
		}
		return r
	}, name)
	w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
}

// WriteJSON answers a program.
func WriteJSON(w http.ResponseWriter, status int, value any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(value) // fails only if the client has gone
}
