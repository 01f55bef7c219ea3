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

// MediaKind is the kind of message that carries a file.
type MediaKind string

// The kinds of media.
const (
	Image    MediaKind = "image"
	Video    MediaKind = "video"
	Audio    MediaKind = "audio"
	Voice    MediaKind = "voice" // audio recorded in the chat
	Document MediaKind = "document"
	Sticker  MediaKind = "sticker"

	historyMedia  MediaKind = "history"
	bundleMedia   MediaKind = "bundle"
	appStateMedia MediaKind = "app state"
)

// Media is an attachment to send to the client.
type Media struct {
	Kind        MediaKind
	Data        []byte
	Mime        string // the default is the kind's usual one
	Name        string // of a document
	Seconds     int    // of audio and video
	StatedBytes int    // what the message says of its size; the default is the truth
	Expired     bool   // only the phone still has it
}

// SentMedia is an attachment from the client, as its recipient could open it.
type SentMedia struct {
	Kind   MediaKind // Audio for voice notes too
	Mime   string
	Name   string
	Size   int
	SHA256 string // of the decrypted file, in hex
	Error  string // why it could not be opened
}

// upload is a stored blob and what a message needs to refer to it.
type upload struct {
	path              string
	key, hash, sealed []byte
}

var (
	keyLabels = map[MediaKind]string{
		Image: "WhatsApp Image Keys", Sticker: "WhatsApp Image Keys", Video: "WhatsApp Video Keys",
		Audio: "WhatsApp Audio Keys", Voice: "WhatsApp Audio Keys", Document: "WhatsApp Document Keys",
		historyMedia: "WhatsApp History Keys", appStateMedia: "WhatsApp App State Keys", bundleMedia: "Group History",
	}
	defaultMimes = map[MediaKind]string{
		Image: "image/jpeg", Sticker: "image/webp", Video: "video/mp4",
		Audio: "audio/mpeg", Voice: "audio/ogg; codecs=opus", Document: "application/octet-stream",
	}
)

func mediaKeys(key []byte, kind MediaKind) (iv, cipherKey, macKey []byte) {
	k := derive(key, nil, keyLabels[kind], 80)
	return k[:16], k[16:48], k[48:]
}

func (s *Server) encryptMedia(kind MediaKind, plain []byte, expired bool) upload {
	key := random(32)
	iv, cipherKey, macKey := mediaKeys(key, kind)
	data := must(cbcutil.Encrypt(cipherKey, iv, slices.Clip(plain)))
	data = append(data, mac(macKey, iv, data)[:10]...)
	return upload{s.host(&blob{data, expired}), key, digest(plain), digest(data)}
}

func (s *Server) mediaMessage(m *Media, caption string, info *waE2E.ContextInfo) (*waE2E.Message, error) {
	mime, ok := defaultMimes[m.Kind]
	if !ok {
		return nil, fmt.Errorf("unknown media kind %q", m.Kind)
	}
	u := s.encryptMedia(m.Kind, m.Data, m.Expired)
	url := "https://" + mediaHost + u.path
	size := uint64(cmp.Or(m.StatedBytes, len(m.Data)))
	mime = cmp.Or(m.Mime, mime)
	switch m.Kind {
	case Image:
		return &waE2E.Message{ImageMessage: &waE2E.ImageMessage{Caption: &caption, ContextInfo: info,
			URL: &url, DirectPath: &u.path, MediaKey: u.key, FileSHA256: u.hash, FileEncSHA256: u.sealed, FileLength: &size, Mimetype: &mime}}, nil
	case Video:
		return &waE2E.Message{VideoMessage: &waE2E.VideoMessage{Seconds: new(uint32(m.Seconds)), Caption: &caption, ContextInfo: info,
			URL: &url, DirectPath: &u.path, MediaKey: u.key, FileSHA256: u.hash, FileEncSHA256: u.sealed, FileLength: &size, Mimetype: &mime}}, nil
	case Document:
		return &waE2E.Message{DocumentMessage: &waE2E.DocumentMessage{Caption: &caption, FileName: &m.Name, ContextInfo: info,
			URL: &url, DirectPath: &u.path, MediaKey: u.key, FileSHA256: u.hash, FileEncSHA256: u.sealed, FileLength: &size, Mimetype: &mime}}, nil
	case Sticker:
		return &waE2E.Message{StickerMessage: &waE2E.StickerMessage{ContextInfo: info,
			URL: &url, DirectPath: &u.path, MediaKey: u.key, FileSHA256: u.hash, FileEncSHA256: u.sealed, FileLength: &size, Mimetype: &mime}}, nil
	}
	return &waE2E.Message{AudioMessage: &waE2E.AudioMessage{Seconds: new(uint32(m.Seconds)), PTT: new(m.Kind == Voice), ContextInfo: info,
		URL: &url, DirectPath: &u.path, MediaKey: u.key, FileSHA256: u.hash, FileEncSHA256: u.sealed, FileLength: &size, Mimetype: &mime}}, nil
}

// fetch opens an attachment the client sent, checking all it claimed about it.
func (s *Server) fetch(f attached, kind MediaKind) *SentMedia {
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
	if gate := s.opts.DownloadGate; gate != nil {
		select {
		case <-gate:
		case <-r.Context().Done():
			return
		}
	}
	var fault *Fault
	var b blob
	s.locked(func() {
		s.counters["downloads"]++
		fault = s.takeFault(DownloadError)
		b = *cmp.Or(s.blobs[r.PathValue("name")], &blob{})
	})
	switch {
	case fault != nil:
		w.WriteHeader(fault.code(http.StatusNotFound))
	case b.data == nil:
		w.WriteHeader(http.StatusNotFound)
	case b.expired:
		w.WriteHeader(http.StatusGone)
	default:
		_, _ = w.Write(b.data)
	}
}

func (s *Server) serveUpload(w http.ResponseWriter, r *http.Request) {
	data, err := io.ReadAll(r.Body)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.counters["uploads"]++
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

// markHDCopy wraps r's photo or video, or the one in its edit, as the HD copy of another message.
func (s *Server) markHDCopy(r *record, original string) {
	kind, file := waE2E.MessageAssociation_HD_IMAGE_DUAL_UPLOAD, r.body
	edit := unwrap(r.body).GetProtocolMessage()
	if edit != nil {
		file = edit.EditedMessage
	}
	if file.GetVideoMessage() != nil {
		kind = waE2E.MessageAssociation_HD_VIDEO_DUAL_UPLOAD
	}
	info := r.body.MessageContextInfo
	info.MessageAssociation = &waE2E.MessageAssociation{AssociationType: &kind, ParentMessageKey: s.keyFor(s.target(original, r), r.sender, r.mode)}
	r.body.MessageContextInfo = nil
	child := &waE2E.Message{AssociatedChildMessage: &waE2E.FutureProofMessage{Message: file}}
	r.body = child
	if edit != nil {
		edit.EditedMessage, r.body = child, &waE2E.Message{ProtocolMessage: edit}
	}
	r.body.MessageContextInfo = info
}
