package repository

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"
)

// procDir is where Linux tells about processes. Tests put another in its place.
var procDir = "/proc"

// A Process is a process of this machine, or of a container on it.
type Process struct {
	pid     int
	started string // in clock ticks since the boot, which tells it from a later one with its ID
}

// FindProcess returns the running process with the given ID.
func FindProcess(pid int) (*Process, error) {
	if runtime.GOOS != "linux" {
		return nil, errors.New("a JVM can be found by its process ID only on Linux; name its repository, which jcmd PID JFR.configure prints")
	}
	p := &Process{pid: pid}
	if m := groupID.FindSubmatch(p.read("status")); m != nil {
		p.pid, _ = strconv.Atoi(string(m[1])) // which differs if pid is that of a thread, as top -H shows them
	}
	if p.started = p.start(); p.started == "" {
		return nil, fmt.Errorf("no process has the ID %d", pid)
	}
	return p, nil
}

func (p *Process) path(elem ...string) string {
	return filepath.Join(procDir, strconv.Itoa(p.pid), filepath.Join(elem...))
}

// read returns one of the files about the process, or nothing if that cannot be read.
func (p *Process) read(name string) []byte {
	b, _ := os.ReadFile(p.path(name))
	return b
}

// start returns when the process with p's ID started, or "" if none is running.
func (p *Process) start() string {
	const stateField, startField = 0, 19 // counted from after the name, which may hold anything
	stat := p.read("stat")
	fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
	if len(fields) <= startField || strings.ContainsAny(fields[stateField], "ZX") {
		return ""
	}
	return fields[startField]
}

// Running reports whether the process has not ended.
func (p *Process) Running() bool { return p.start() == p.started }

var (
	groupID     = regexp.MustCompile(`(?m)^Tgid:\s+(\d+)$`)
	innermostID = regexp.MustCompile(`(?m)^NSpid:.*\s(\d+)$`)
)

// ownID returns the ID that the process knows itself by, which in a container is not ours for it.
func (p *Process) ownID() string {
	if m := innermostID.FindSubmatch(p.read("status")); m != nil {
		return string(m[1])
	}
	return strconv.Itoa(p.pid)
}

// Repository returns the directory in which the process keeps its chunks, as a path that works here.
func (p *Process) Repository() (string, error) {
	id := p.ownID()
	isOwn := func(dir string) bool { // and not that of another JVM, which this one reads
		m := directoryName.FindStringSubmatch(filepath.Base(dir))
		return m != nil && m[1] == id
	}
	descriptors, err := os.ReadDir(p.path("fd"))
	for _, fd := range descriptors {
		target, linkErr := os.Readlink(p.path("fd", fd.Name()))
		if dir := filepath.Dir(target); isOwn(dir) && !strings.HasSuffix(target, " (deleted)") {
			return p.reach(dir), nil
		} else if errors.Is(linkErr, fs.ErrPermission) {
			err = linkErr
		}
	}
	// It has no chunk open, or we may not look. Chunks can be left from a recording that has stopped.
	for _, base := range p.bases() {
		entries, _ := os.ReadDir(p.reach(base))
		for _, e := range slices.Backward(entries) {
			if !isOwn(e.Name()) {
				continue
			}
			if dir := p.reach(filepath.Join(base, e.Name())); p.hasWritten(dir) {
				return dir, nil
			}
		}
	}
	switch maps := p.read("maps"); {
	case errors.Is(err, fs.ErrPermission):
		return "", fmt.Errorf("process %d belongs to another user, and no repository of it is in sight; run this as that user or as root: %w", p.pid, fs.ErrPermission)
	case len(maps) > 0 && !bytes.Contains(maps, []byte("/libjvm.so")):
		return "", fmt.Errorf("process %d (%s) is not a JVM", p.pid, bytes.TrimSpace(p.read("comm")))
	}
	return "", fmt.Errorf("the JVM %d is not recording to disk; start it with: jcmd %[1]d JFR.start maxage=1h", p.pid)
}

// reach returns a path here for one that the process uses.
func (p *Process) reach(path string) string {
	inside := p.path("root", path)
	if _, err := os.Stat(p.path("root")); err != nil || p.ownID() == strconv.Itoa(p.pid) && sameFile(inside, path) {
		return path
	}
	return inside
}

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

var baseOption = regexp.MustCompile(`\x00(?:-Djava\.io\.tmpdir=([^\x00]+)|-XX:FlightRecorderOptions[:=](?:[^\x00]*,)?repository=([^\x00,]+))`)

// bases returns the places where the process may have made its repository.
func (p *Process) bases() []string {
	bases := []string{"/tmp"}
	for _, m := range baseOption.FindAllSubmatch(p.read("cmdline"), -1) {
		base := string(m[1]) + string(m[2])
		if cwd, err := os.Readlink(p.path("cwd")); err == nil && !filepath.IsAbs(base) {
			base = filepath.Join(cwd, base)
		}
		bases = append(bases, base)
	}
	return bases
}

// hasWritten reports whether dir has a chunk from after the process started. A killed JVM leaves its directory, and IDs recur.
func (p *Process) hasWritten(dir string) bool {
	const ticksPerSecond = 100 // in /proc, whatever the kernel counts in
	var uptime, started float64
	text, _ := os.ReadFile(filepath.Join(procDir, "uptime"))
	if _, err := fmt.Sscan(p.started+" "+string(text), &started, &uptime); err != nil {
		return false
	}
	age := time.Duration((uptime - started/ticksPerSecond) * float64(time.Second))
	entries, _ := os.ReadDir(dir)
	return slices.ContainsFunc(entries, func(e os.DirEntry) bool {
		info, err := e.Info()
		return err == nil && IsChunkName(e.Name()) && time.Since(info.ModTime()) <= age
	})
}

// Writer returns the running JVM whose repository dir is, or nil if none is known to be.
// It goes by the ID in the path, so it misses a JVM in a container that shares dir as a volume.
func Writer(dir string) *Process {
	dir, _ = filepath.Abs(dir)
	rest, throughProc := strings.CutPrefix(dir, procDir+"/")
	if !throughProc {
		dir, _ = filepath.EvalSymlinks(dir)
	}
	m := directoryName.FindStringSubmatch(filepath.Base(dir))
	if m == nil {
		return nil
	}
	id := m[1]
	if throughProc {
		id, _, _ = strings.Cut(rest, "/")
	}
	pid, _ := strconv.Atoi(id)
	p, err := FindProcess(pid)
	if err != nil {
		return nil
	}
	if own, err := p.Repository(); err != nil || !sameFile(own, dir) {
		return nil
	}
	return p
}
