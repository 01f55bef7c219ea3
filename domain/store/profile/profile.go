// Package profile is one account's private folder: where things go in it, and its settings.
package profile

import (
	"fmt"
	"os"
	"path/filepath"
	"unicode/utf8"

	"wamcp/domain"
	"wamcp/domain/store/files"
)

// Profile is the absolute path of a profile's folder. Profiles share nothing.
type Profile string

// Open creates the folders of a profile as needed. An empty dataDir means the default, [Places.DataDir].
func Open(dataDir, name string) (Profile, error) {
	p, err := Locate(dataDir, name)
	if err != nil {
		return "", err
	}
	if err := p.checkLength(); err != nil {
		return "", err
	}
	if err := p.Settle(); err != nil {
		return "", err
	}
	if err := files.MakePrivate(string(p)); err != nil {
		return "", fmt.Errorf("creating the profile: %w", err)
	}
	for _, dir := range p.Folders() {
		err := os.MkdirAll(dir, 0o700)
		canDoWithout := files.IsUnwritable(err) && exists(p.Archive()) // the archive can still be read
		if err != nil && !canDoWithout {
			return "", fmt.Errorf("creating the profile: %w", err)
		}
	}
	return p, nil
}

// Locate finds a profile's folder without creating it.
func Locate(dataDir, name string) (Profile, error) {
	if !isName(name) || utf8.RuneCountInString(name) > maxName {
		return "", domain.Errorf(domain.InvalidRequest, "%q is not a profile name", name).
			WithHint("Use letters, digits, dots, dashes and underscores.").WithRemedy(GiveDataDir)
	}
	if dataDir == "" {
		dataDir = UserPlaces().DataDir(name)
	}
	dir, err := filepath.Abs(string(within(dataDir, name)))
	return Profile(dir), err
}

// Name is what the profile is called.
func (p Profile) Name() string { return filepath.Base(string(p)) }

// DataDir is the folder of all profiles that this one is in.
func (p Profile) DataDir() string { return filepath.Dir(filepath.Dir(string(p))) }

// Speech is the folder of the speech models, which all the profiles of a data folder share.
func (p Profile) Speech() string { return filepath.Join(p.DataDir(), "speech") }

// SpeechEngine is the folder of the whisper.cpp that wamcp installed, if it did.
func (p Profile) SpeechEngine() string { return filepath.Join(p.Speech(), "engine") }

// SpeechModel is the path of a model that wamcp converts, such as [LanguageModel].
func (p Profile) SpeechModel(name string) string {
	return filepath.Join(p.Speech(), "ggml-"+name+"-q8_0.bin")
}

// LanguageModel is the smallest speech model, which is installed beside any other to tell a recording's language.
const LanguageModel = "tiny"

func (p Profile) path(name string) string { return filepath.Join(string(p), name) }

// Folders lists the profile's folder and those inside it.
func (p Profile) Folders() []string {
	return []string{string(p), p.Actions(), p.Jobs(), p.Media(), p.Exports(), p.Outbox()}
}

// Archive is the database of messages.
func (p Profile) Archive() string { return p.path("archive.db") }

// Keys is whatsmeow's database. It exists only while an account is linked or being linked.
func (p Profile) Keys() string { return p.path("keys.db") }

// ClientVersion caches the version of WhatsApp Web to announce.
func (p Profile) ClientVersion() string { return p.path("client-version") }

// LeaderLock is held by the leader, the process that holds the connection.
func (p Profile) LeaderLock() string { return p.path("owner.lock") }

// IndexLock is held by the process that is building or merging the search index.
func (p Profile) IndexLock() string { return p.path("index.lock") }

// LeaderSocket is where that process listens, if a socket can be made there.
func (p Profile) LeaderSocket() string { return p.path("owner.sock") }

// LeaderAddress is the file that tells how to reach that process.
func (p Profile) LeaderAddress() string { return p.path("owner.json") }

// Access lists who may use the profile over HTTP.
func (p Profile) Access() string { return p.path("access.json") }

// Uploads is the folder of files handed in over HTTP. It is created with the first.
func (p Profile) Uploads() string { return p.path("uploads") }

// ImportLock is held during an import.
func (p Profile) ImportLock() string { return p.path("import.lock") }

// Importing is the folder of the files that were handed to the local page, and of the copies made of a phone's backup, until they are imported.
func (p Profile) Importing() string { return p.path("importing") }

// BackingUp is the folder where an encrypted backup keeps a copy of the archive while it runs.
func (p Profile) BackingUp() string { return p.path("backing-up") }

// Actions is the ledger's folder.
func (p Profile) Actions() string { return p.path("actions") }

// Outbox is where the owner puts files to send, unless attach_dirs names other folders.
func (p Profile) Outbox() string { return p.path("outbox") }

// Jobs is the folder of job records.
func (p Profile) Jobs() string { return p.path("jobs") }

// Media is the folder of attachments.
func (p Profile) Media() string { return p.path("media") }

// MediaOf is the folder of the attachment with a SHA-256 hash, and of whatever is derived from it.
func (p Profile) MediaOf(sha256 []byte) string {
	return filepath.Join(p.Media(), fmt.Sprintf("%064x", sha256))
}

// Exports is the folder of finished exports.
func (p Profile) Exports() string { return p.path("exports") }

// IsWritable reports whether a file can be made in the profile.
func (p Profile) IsWritable() bool {
	probe, err := os.CreateTemp(string(p), ".probe-")
	if err != nil {
		return false
	}
	probe.Close()
	os.Remove(probe.Name())
	return true
}

// Pace is the file that remembers how often WhatsApp has been asked, and when it asked us to slow down.
func (p Profile) Pace() string { return p.path("pace.json") }

// Misses is the file that remembers the chats for which the phone has lately given no history.
func (p Profile) Misses() string { return p.path("misses.json") }

// RemoveMedia deletes the folder of [Profile.MediaOf].
func (p Profile) RemoveMedia(sha256 []byte) error { return os.RemoveAll(p.MediaOf(sha256)) }
