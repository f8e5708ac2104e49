//go:build unix

package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"syscall"
	"testing"
)

// writerVariable makes the test binary a command that writes in the named way until it is interrupted.
const writerVariable = "CLI_TEST_WRITER"

var writers = map[string]func(string, func(io.Writer) error) error{
	"WriteFile": func(name string, write func(io.Writer) error) error { return WriteFile(name, nil, write) },
	"WriteNew":  WriteNew,
}

func TestMain(m *testing.M) {
	if writer := writers[os.Getenv(writerVariable)]; writer != nil {
		os.Exit(ExitCode("test", writer(os.Args[1], awaitInterrupt)))
	}
	os.Exit(m.Run())
}

func awaitInterrupt(w io.Writer) error {
	OnInterrupt(func() {
		if _, err := io.WriteString(w, "more"); !errors.Is(err, os.ErrClosed) {
			fmt.Print("the file is open while it is removed")
		}
	})
	fmt.Print(".")
	_, err := io.ReadAll(os.Stdin)
	return err
}

func TestInterruptCleansUpAndKills(t *testing.T) {
	signals := []os.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP}
	// A child inherits the signals that its parent ignores, as under nohup, but not those that it handles.
	handled := make(chan os.Signal, 1)
	signal.Notify(handled, signals...)
	defer signal.Stop(handled)
	for name := range writers {
		for _, sig := range signals {
			t.Run(name+"/"+sig.String(), func(t *testing.T) {
				dir := t.TempDir()
				state, said := interrupted(t, name, filepath.Join(dir, "out.jfr"), sig)
				left, _ := os.ReadDir(dir)
				if state.Sys().(syscall.WaitStatus).Signal() != sig || len(left) > 0 || len(said) > 0 {
					t.Errorf("it ends with %v, leaves %v and says %q", state, left, said)
				}
			})
		}
	}
}

func interrupted(t *testing.T, writer, output string, sig os.Signal) (_ *os.ProcessState, said []byte) {
	t.Helper()
	self, selfErr := os.Executable()
	cmd := exec.CommandContext(t.Context(), self, output)
	cmd.Env = append(os.Environ(), writerVariable+"="+writer)
	_, inErr := cmd.StdinPipe()
	stdout, outErr := cmd.StdoutPipe()
	if err := errors.Join(selfErr, inErr, outErr, cmd.Start()); err != nil {
		t.Fatal(err)
	}
	_, err := stdout.Read(make([]byte, 1)) // the file is being written
	if err = errors.Join(err, cmd.Process.Signal(sig)); err != nil {
		t.Fatal(err)
	}
	said, _ = io.ReadAll(stdout)
	_ = cmd.Wait() // the state tells
	return cmd.ProcessState, said
}
