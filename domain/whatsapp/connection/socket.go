package connection

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"sync"
	"time"

	"wamcp/domain/store/files"
	"wamcp/domain/store/profile"
	"wamcp/domain/waits"
)

const (
	// maxSocketPath is what every supported system allows.
	maxSocketPath = 100
	// socketCheck is how often the leader checks that it can still be reached. It is well under stuckAfter.
	socketCheck = time.Second
)

// leaderInfo is the content of owner.json: who the leader is and where it listens. Socket is "" if it cannot listen.
type leaderInfo struct {
	Socket string `json:"socket"`
	PID    int    `json:"pid,omitempty"`
}

// readLeaderInfo returns the usual socket if the file is missing, since a full disk may have had no room for one.
func readLeaderInfo(p profile.Profile) leaderInfo {
	var info leaderInfo
	if files.ReadJSON(p.LeaderAddress(), &info) != nil {
		return leaderInfo{Socket: p.LeaderSocket()}
	}
	return info
}

// socket is where the leader can be reached. Only one goroutine uses it at a time.
type socket struct {
	profile profile.Profile
	server  *http.Server
	// listener is nil, and path is "", while it listens nowhere.
	listener net.Listener
	path     string
}

// listen serves the operations until stop is called, on a socket that it makes again whenever it is lost.
// Messages matter more than the relay, so a leader that cannot listen keeps running.
func listen(l *leader) (stop func()) {
	mux := http.NewServeMux()
	for name, handle := range handlers {
		mux.HandleFunc("POST /"+name, func(w http.ResponseWriter, r *http.Request) { handle(l, w, r) })
	}
	s := &socket{profile: l.Profile, server: &http.Server{Handler: mux, ReadHeaderTimeout: queryTimeout}}
	clearLastSocket(l.Profile)
	wasReachable := true
	repair := func() {
		err := s.repair()
		if err != nil && wasReachable {
			l.Log.Warn("other processes may not reach this one, which holds the connection", "error", err)
		}
		wasReachable = err == nil
	}
	held, heldErr := os.Stat(l.Profile.LeaderLock())
	repair()
	ctx, cancel := context.WithCancel(context.Background())
	var repairing sync.WaitGroup
	repairing.Go(func() {
		for waits.Sleep(ctx, socketCheck) {
			// If the profile has been moved away, the socket and the leaderInfo at its old path belong to another leader.
			if now, err := os.Stat(l.Profile.LeaderLock()); heldErr == nil && err == nil && os.SameFile(held, now) {
				repair()
			}
		}
	})
	return func() {
		cancel()
		repairing.Wait()
		s.close()
	}
}

// repair listens again unless the socket answers, and then records its path.
func (s *socket) repair() (err error) {
	if s.listener == nil || probe(s.path) != nil {
		s.unbind()
		err = s.bindAnywhere()
	}
	if want := (leaderInfo{s.path, os.Getpid()}); readLeaderInfo(s.profile) != want {
		err = errors.Join(err, files.WriteJSON(s.profile.LeaderAddress(), want))
	}
	return err
}

// bindAnywhere tries the profile, and then a new private folder in each of the other places.
func (s *socket) bindAnywhere() error {
	places := profile.UserPlaces()
	var failure error
	if _, isInAppData := places.InAppData(string(s.profile)); !isInAppData {
		os.Remove(s.profile.LeaderSocket()) // left by a killed leader
		if failure = s.bind(s.profile.LeaderSocket()); failure == nil {
			return nil
		}
	}
	for _, parent := range places.SocketFolders() {
		err := s.bindUnder(parent)
		if err == nil {
			return nil
		}
		failure = errors.Join(failure, err)
	}
	return failure
}

func (s *socket) bindUnder(parent string) error {
	if err := files.MakePrivate(parent); err != nil {
		return err
	}
	dir, err := os.MkdirTemp(parent, "wamcp-")
	if err != nil {
		return err
	}
	if err = s.bind(filepath.Join(dir, filepath.Base(s.profile.LeaderSocket()))); err != nil {
		os.Remove(dir)
	}
	return err
}

// bind also connects, because some file systems let a socket be made and not be used.
func (s *socket) bind(path string) error {
	if len(path) > maxSocketPath || !filepath.IsAbs(path) {
		return fmt.Errorf("%s is too long for a socket, or is not absolute", path)
	}
	listener, err := net.Listen("unix", path)
	if err != nil {
		return err
	}
	if err := errors.Join(os.Chmod(path, 0o600), probe(path)); err != nil {
		listener.Close()
		return err
	}
	s.listener, s.path = listener, path
	go s.server.Serve(listener) //nolint:errcheck // it always ends with an error
	return nil
}

// unbind stops listening. Requests under way go on.
func (s *socket) unbind() {
	if s.listener == nil {
		return
	}
	s.listener.Close()
	if s.path != s.profile.LeaderSocket() {
		os.Remove(filepath.Dir(s.path))
	}
	s.listener, s.path = nil, ""
}

func (s *socket) close() {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	if s.server.Shutdown(ctx) != nil {
		s.server.Close()
	}
	s.unbind()
	os.Remove(s.profile.LeaderAddress())
}

// probe returns nil if a process listens at path.
func probe(path string) error {
	conn, err := net.Dial("unix", path)
	if err != nil {
		return err
	}
	return conn.Close()
}

// clearLastSocket removes what a killed leader left outside the profile.
func clearLastSocket(p profile.Profile) {
	last := readLeaderInfo(p).Socket
	if last == p.LeaderSocket() || filepath.Base(last) != filepath.Base(p.LeaderSocket()) {
		return
	}
	// A copied profile names the socket of its original, which may be in use.
	if probe(last) != nil && os.Remove(last) == nil {
		os.Remove(filepath.Dir(last))
	}
}
