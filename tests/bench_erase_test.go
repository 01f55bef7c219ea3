package tests

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"wamcp/domain"
	"wamcp/domain/store/archive"
)

// processorTimeOf is what a running process has used, to Linux's 10 ms.
func (w *world) processorTimeOf(pid int) time.Duration {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	w.ok(err)
	var ticks int
	for _, field := range strings.Fields(string(stat))[13:15] { // in user mode and in the kernel
		n, err := strconv.Atoi(field)
		w.ok(err)
		ticks += n
	}
	return time.Duration(ticks) * 10 * time.Millisecond
}

// erase removes what pick selects, and waits until a running server has cleared it from the files.
// It gives the time that passed, and the processor time of the removal here and of the server together.
func (w *world) erase(a *archive.Archive, server *process, pick func(*archive.Reader) (archive.Pruning, error)) (passed, used time.Duration) {
	var set archive.Pruning
	w.ok(a.Read(w.Context(), archive.Unrestricted, func(r *archive.Reader) (err error) {
		set, err = pick(r)
		return err
	}))
	began := time.Now()
	used = -w.processorTimeOf(os.Getpid()) - w.processorTimeOf(server.cmd.Process.Pid)
	w.ok(a.Prune(w.Context(), domain.ActionID(fmt.Sprint(began.UnixNano())), set.Refs))
	used += w.processorTimeOf(os.Getpid())
	w.eventually("the files to be cleared", func() bool {
		due, err := archive.Inspect(w.Context(), a, func(b archive.Bookkeeping) bool { return b.NeedsScrub() || b.NeedsUpkeep() })
		w.ok(err)
		return !due
	})
	return time.Since(began), used + w.processorTimeOf(server.cmd.Process.Pid)
}

// benchErase removes single messages of the largest chat from all over its three years, and then the oldest twentieth of the account.
// It comes last, since it changes the account.
func (w *world) benchErase(f figures) {
	server := w.serveBare("--offline")
	defer server.finish()
	a, err := archive.Open(w.Context(), w.inProfile("archive.db"))
	w.ok(err)
	defer a.Close()
	var times, processor []time.Duration
	for n := range 20 {
		passed, used := w.erase(a, server.process, func(r *archive.Reader) (archive.Pruning, error) {
			chat, err := r.Chat("Grupo " + benchWord(0))
			w.ok(err)
			page, err := r.Messages(archive.Filter{Chat: chat.ID, Period: domain.Period{To: time.Now().AddDate(0, 0, -50*n)}, Limit: 1})
			w.ok(err)
			return r.PruningOf(page.Messages[0].Item.ID)
		})
		times, processor = append(times, passed), append(processor, used)
	}
	f.addTimes("one-", times)
	f.addTimes("one-cpu-", processor)

	days := min(benchDays/20, benchDays*100_000 / *benchMessages)
	passed, used := w.erase(a, server.process, func(r *archive.Reader) (archive.Pruning, error) {
		set, err := r.Pruning(archive.Filter{Period: domain.Period{To: time.Now().AddDate(0, 0, days-benchDays)}})
		f["many-msgs"] = float64(len(set.Refs))
		return set, err
	})
	f["many-s"], f["many-cpu-s"] = passed.Seconds(), used.Seconds()
}
