package livetest

import (
	"bufio"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/jfrkit/jfrkit/internal/testing/testenv"
)

// A JVM runs testdata/workloads/Live.java, which takes its orders from standard input.
type JVM struct {
	*exec.Cmd
	Base string // in which it makes its repository

	t       testing.TB
	mu      sync.Mutex
	orders  io.Writer
	answers *bufio.Scanner
}

// Start starts a JVM of the given release, and waits until it takes orders. It is killed when the test ends.
func Start(t testing.TB, release int, options ...string) *JVM {
	j := &JVM{Base: t.TempDir(), t: t}
	options = append(options, "-Xlog:jfr+startup=off", "-Djava.io.tmpdir="+j.Base, filepath.Join(testenv.Root(), "testdata", "workloads", "Live.java"))
	j.Cmd = exec.CommandContext(t.Context(), testenv.JDK(t, release, "java"), options...)
	j.Dir, j.Env, j.Stderr = t.TempDir(), []string{}, t.Output()
	var err error
	j.orders, err = j.StdinPipe()
	testenv.Must(t, err)
	out, err := j.StdoutPipe()
	testenv.Must(t, err)
	j.answers = bufio.NewScanner(out)
	testenv.Must(t, j.Start())
	t.Cleanup(func() { _ = j.Wait() }) // it was killed, or has been waited for
	j.Do("sleep 0")
	return j
}

// Do gives orders, and waits until they are carried out. It may be called on any goroutine.
func (j *JVM) Do(orders ...string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	for _, order := range orders {
		fmt.Fprintln(j.orders, order)
		if answered := j.answers.Scan(); !answered && order != "exit" || answered && strings.TrimSpace(j.answers.Text()) != "done" {
			j.t.Errorf("the JVM's answer to %q is %q", order, j.answers.Text())
		}
	}
}
