package sandbox

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"

	"go.mau.fi/whatsmeow/proto/waE2E"
	"go.mau.fi/whatsmeow/proto/waMmsRetry"
	"go.mau.fi/whatsmeow/util/cbcutil"
)

// Media is an attachment to send to the client.
type Media struct {
	Kind    string // image, video, audio, voice, document or sticker
	Data    []byte
	Mime    string
	Name    string
	Seconds int  // of audio and video
	Expired bool // only the phone still has it
}

// SentMedia is an attachment from the client, as its recipient could open it.
type SentMedia struct {
	Kind   string
	Mime   string
	Name   string
	Size   int
	SHA256 string
	Error  string
}

type blob struct {
	data    []byte
	expired bool
}

// upload is a stored blob and what a message needs to refer to it.
type upload struct {
	path              string
	key, hash, sealed []byte
}

var keyLabels = map[string]string{
	"image": "Image", "sticker": "Image", "video": "Video", "audio": "Audio", "voice": "Audio", "document": "Document", "history": "History",
}

func mediaKeys(key []byte, kind string) (iv, cipherKey, macKey []byte) {
	k := derive(key, nil, "WhatsApp "+keyLabels[kind]+" Keys", 80)
	return k[:16], k[16:48], k[48:]
}

// store keeps b and returns its path. The client appends "&hash=…", so the path carries a query.
func (s *Server) store(b *blob) string {
	name := randomID()
	s.blobs[name] = b
	return "/blob/" + name + "?v=1"
}

func (s *Server) blobAt(path string) *blob {
	name, _, _ := strings.Cut(strings.TrimPrefix(path, "/blob/"), "?")
	return s.blobs[name]
}

func (s *Server) encryptMedia(kind string, plain []byte, expired bool) upload {
	key := random(32)
	iv, cipherKey, macKey := mediaKeys(key, kind)
	data := must(cbcutil.Encrypt(cipherKey, iv, slices.Clip(plain)))
	data = append(data, mac(macKey, iv, data)[:10]...)
	return upload{s.store(&blob{data, expired}), key, digest(plain), digest(data)}
}

func (s *Server) mediaMessage(m *Media, caption string, quote *waE2E.ContextInfo) (*waE2E.Message, error) {
	mime, ok := map[string]string{"image": "image/jpeg", "sticker": "image/webp", "video": "video/mp4",
		"audio": "audio/mpeg", "voice": "audio/ogg; codecs=opus", "document": "application/octet-stream"}[m.Kind]
	if !ok {
		return nil, fmt.Errorf("unknown media kind %q", m.Kind)
	}
	u := s.encryptMedia(m.Kind, m.Data, m.Expired)
	url, size, mime := "https://"+mediaHost+u.path, uint64(len(m.Data)), cmp.Or(m.Mime, mime)
	switch m.Kind {
	case "image":
		return &waE2E.Message{ImageMessage: &waE2E.ImageMessage{Caption: &caption, ContextInfo: quote,
			URL: &url, DirectPath: &u.path, MediaKey: u.key, FileSHA256: u.hash, FileEncSHA256: u.sealed, FileLength: &size, Mimetype: &mime}}, nil
	case "video":
		return &waE2E.Message{VideoMessage: &waE2E.VideoMessage{Seconds: new(uint32(m.Seconds)), Caption: &caption, ContextInfo: quote,
			URL: &url, DirectPath: &u.path, MediaKey: u.key, FileSHA256: u.hash, FileEncSHA256: u.sealed, FileLength: &size, Mimetype: &mime}}, nil
	case "document":
		return &waE2E.Message{DocumentMessage: &waE2E.DocumentMessage{Caption: &caption, FileName: &m.Name, ContextInfo: quote,
			URL: &url, DirectPath: &u.path, MediaKey: u.key, FileSHA256: u.hash, FileEncSHA256: u.sealed, FileLength: &size, Mimetype: &mime}}, nil
	case "sticker":
		return &waE2E.Message{StickerMessage: &waE2E.StickerMessage{ContextInfo: quote,
			URL: &url, DirectPath: &u.path, MediaKey: u.key, FileSHA256: u.hash, FileEncSHA256: u.sealed, FileLength: &size, Mimetype: &mime}}, nil
	}
	return &waE2E.Message{AudioMessage: &waE2E.AudioMessage{Seconds: new(uint32(m.Seconds)), PTT: new(m.Kind == "voice"), ContextInfo: quote,
		URL: &url, DirectPath: &u.path, MediaKey: u.key, FileSHA256: u.hash, FileEncSHA256: u.sealed, FileLength: &size, Mimetype: &mime}}, nil
}

type file interface {
	GetDirectPath() string
	GetMediaKey() []byte
	GetFileSHA256() []byte
	GetFileEncSHA256() []byte
	GetFileLength() uint64
	GetMimetype() string
	GetContextInfo() *waE2E.ContextInfo
}

func attachment(m *waE2E.Message) (file, string) {
	switch m = unwrap(m); {
	case m.GetImageMessage() != nil:
		return m.ImageMessage, "image"
	case m.GetVideoMessage() != nil:
		return m.VideoMessage, "video"
	case m.GetAudioMessage() != nil:
		return m.AudioMessage, "audio"
	case m.GetDocumentMessage() != nil:
		return m.DocumentMessage, "document"
	case m.GetStickerMessage() != nil:
		return m.StickerMessage, "sticker"
	}
	return nil, ""
}

// fetch opens an attachment the client sent, checking all it claimed about it.
func (s *Server) fetch(f file, kind string) *SentMedia {
	out := &SentMedia{Kind: kind, Mime: f.GetMimetype()}
	b := s.blobAt(f.GetDirectPath())
	if b == nil || b.expired || len(b.data) < 26 || !bytes.Equal(digest(b.data), f.GetFileEncSHA256()) {
		out.Error = "no such upload"
		return out
	}
	iv, cipherKey, macKey := mediaKeys(f.GetMediaKey(), kind)
	body, tag := slices.Clone(b.data[:len(b.data)-10]), b.data[len(b.data)-10:]
	if !bytes.Equal(mac(macKey, iv, body)[:10], tag) {
		out.Error = "wrong media key or media type"
		return out
	}
	plain, err := cbcutil.Decrypt(cipherKey, iv, body)
	out.Size, out.SHA256 = len(plain), hex.EncodeToString(digest(plain))
	if err != nil || !bytes.Equal(digest(plain), f.GetFileSHA256()) || f.GetFileLength() != uint64(len(plain)) {
		out.Error = "wrong hash or length"
	}
	return out
}

func (s *Server) serveDownload(w http.ResponseWriter, r *http.Request) {
	status, data := http.StatusOK, []byte(nil)
	s.locked(func() {
		s.counters["downloads"]++
		if f, b := s.takeFault(DownloadError), s.blobs[r.PathValue("name")]; f != nil {
			status = f.code(http.StatusNotFound)
		} else if b == nil {
			status = http.StatusNotFound
		} else if b.expired {
			status = http.StatusGone
		} else {
			data = b.data
		}
		s.trace("C>", fmt.Sprint("GET ", r.URL.Path, " ", status))
	})
	w.WriteHeader(status)
	_, _ = w.Write(data)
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
		path := s.store(&blob{data: data})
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
		s.problem("asking again for history blob %s is not supported", id)
		return
	}
	if s.takeFault(PhoneSilent) != nil {
		return
	}
	answer := el("error", attrs{"code": 2})
	if r := s.records[id]; r != nil && s.takeFault(MediaGone) == nil {
		if f, _ := attachment(r.body); f != nil && s.blobAt(f.GetDirectPath()) != nil {
			path, iv := s.store(&blob{data: s.blobAt(f.GetDirectPath()).data}), random(12)
			note := encode(&waMmsRetry.MediaRetryNotification{StanzaID: &id, DirectPath: &path, Result: waMmsRetry.MediaRetryNotification_SUCCESS.Enum()})
			key := derive(f.GetMediaKey(), nil, "WhatsApp Media Retry Notification", 32)
			answer = el("encrypt", nil, leaf("enc_p", gcm(key).Seal(nil, iv, note, []byte(id))), leaf("enc_iv", iv))
		}
	}
	s.enqueue(el("notification", attrs{"type": "mediaretry", "id": id, "from": s.self.pn(), "t": time.Now().Unix()}, answer, rmr))
}
