package locks

import (
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
)

// Stopped lists the stopped processes that have an exclusive lock on a file, or on any file in a folder.
// It opens none of those files, since closing one would drop this process's own SQLite locks on it.
// A process that cannot be looked at is another user's, or has ended.
func Stopped(path string) (holders []Holder) {
	path, err := filepath.Abs(path)
	if err == nil {
		path, err = filepath.EvalSymlinks(path)
	}
	if err != nil {
		return nil
	}
	stoppedProgram := regexp.MustCompile(`^\d+ \((.*)\) [Tt] `) // see proc_pid_stat(5)
	processes, _ := filepath.Glob("/proc/[0-9]*")
	for _, process := range processes {
		stat, _ := os.ReadFile(filepath.Join(process, "stat"))
		program := stoppedProgram.FindSubmatch(stat)
		if program == nil {
			continue
		}
		pid, _ := strconv.Atoi(filepath.Base(process))
		for _, file := range lockedBy(process) {
			if file == path || strings.HasPrefix(file, path+"/") {
				holders = append(holders, Holder{PID: pid, Program: string(program[1]), File: file})
			}
		}
	}
	return holders
}

func lockedBy(process string) (files []string) {
	exclusiveLock := regexp.MustCompile(`(?m)^lock:.* WRITE `) // see proc_pid_fdinfo(5)
	descriptors, _ := os.ReadDir(filepath.Join(process, "fdinfo"))
	for _, descriptor := range descriptors {
		info, _ := os.ReadFile(filepath.Join(process, "fdinfo", descriptor.Name()))
		if !exclusiveLock.Match(info) {
			continue
		}
		if file, err := os.Readlink(filepath.Join(process, "fd", descriptor.Name())); err == nil {
			files = append(files, file)
		}
	}
	return files
}
