package sandbox

import (
	"encoding/base64"
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"time"

	"go.mau.fi/whatsmeow/proto/waMmsRetry"
)

// blob is an encrypted file on the media host.
type blob struct {
	data    []byte
	expired bool
}

// host keeps b and returns its path. The client appends "&hash=…", so the path carries a query.
func (s *Server) host(b *blob) string {
	name := randomID()
	s.blobs[name] = b
	return "/blob/" + name + "?v=1"
}

func (s *Server) blobAt(path string) *blob {
	name, _, _ := strings.Cut(strings.TrimPrefix(path, "/blob/"), "?")
	return s.blobs[name]
}

func (s *Server) serveDownload(w http.ResponseWriter, r *http.Request) {
	status, data := s.download(r.PathValue("name"))
	w.WriteHeader(status)
	_, _ = w.Write(data)
}

func (s *Server) download(name string) (status int, data []byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.counters["downloads"]++
	s.trace("C>", "GET "+name)
	f := s.takeFault(DownloadError)
	b := s.blobs[name]
	switch {
	case f != nil:
		return f.code(http.StatusNotFound), nil
	case b == nil:
		return http.StatusNotFound, nil
	case b.expired:
		return http.StatusGone, nil
	default:
		return http.StatusOK, b.data
	}
}

func (s *Server) serveUpload(w http.ResponseWriter, r *http.Request) {
	data, err := io.ReadAll(r.Body)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.counters["uploads"]++
	s.trace("C>", "POST "+r.URL.Path)
	if f := s.takeFault(UploadError); f != nil {
		w.WriteHeader(f.code(http.StatusInternalServerError))
	} else if err != nil || base64.URLEncoding.EncodeToString(digest(data)) != r.PathValue("hash") {
		w.WriteHeader(http.StatusBadRequest)
	} else {
		path := s.host(&blob{data: data})
		_ = json.NewEncoder(w).Encode(map[string]string{"url": "https://" + mediaHost + path, "direct_path": path})
	}
}

func (s *Server) serveDelete(_ http.ResponseWriter, r *http.Request) {
	path, _ := base64.RawURLEncoding.DecodeString(r.URL.Query().Get("d_md"))
	s.mu.Lock()
	defer s.mu.Unlock()
	s.counters["deletes"]++
	s.trace("C>", "DELETE "+string(path))
	delete(s.blobs, strings.TrimPrefix(string(path), "/blob/"))
}

// reupload is the phone's answer to a media retry receipt.
func (s *Server) reupload(receipt node) {
	id, rmr := attr(receipt, "id"), child(receipt, "rmr")
	if rmr.Tag == "" {
		s.announceAgain(id)
		return
	}
	if s.takeFault(PhoneSilent) != nil {
		return
	}
	answer := el("error", attrs{"code": 2})
	if r := s.records[id]; r != nil && r.stub == 0 && s.takeFault(MediaGone) == nil {
		if f, _ := attachment(r.body); f != nil && s.blobAt(f.GetDirectPath()) != nil {
			path, iv := s.host(&blob{data: s.blobAt(f.GetDirectPath()).data}), random(12)
			note := encode(&waMmsRetry.MediaRetryNotification{StanzaID: &id, DirectPath: &path, Result: waMmsRetry.MediaRetryNotification_SUCCESS.Enum()})
			key := derive(f.GetMediaKey(), nil, "WhatsApp Media Retry Notification", 32)
			answer = el("encrypt", nil, leaf("enc_p", gcm(key).Seal(nil, iv, note, []byte(id))), leaf("enc_iv", iv))
		}
	}
	s.enqueue(el("notification", attrs{"type": "mediaretry", "id": id, "from": s.self.pn(), "t": time.Now().Unix()}, answer, rmr))
}
