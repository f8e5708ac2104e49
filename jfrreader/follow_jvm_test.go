package jfrreader_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/jfrkit/jfrkit/internal/testing/livetest"
	"github.com/jfrkit/jfrkit/internal/testing/readtest"
	"github.com/jfrkit/jfrkit/internal/testing/testenv"
	"github.com/jfrkit/jfrkit/jfrreader"
	"github.com/jfrkit/jfrkit/schema"
)

// patience ends a test whose follower does not end by itself.
func patience(t testing.TB) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	t.Cleanup(cancel)
	return ctx
}

func eachJDK(t *testing.T, test func(t *testing.T, release int)) {
	t.Parallel()
	for _, release := range []int{17, 25} {
		t.Run(fmt.Sprint("JDK", release), func(t *testing.T) {
			t.Parallel()
			test(t, release)
		})
	}
}

func needLinux(t testing.TB) {
	if runtime.GOOS != "linux" {
		t.Skip("processes are found only on Linux")
	}
}

type numbered struct {
	EventThread *schema.Thread
	StackTrace  *schema.StackTrace
	Number      int
	Text        string
}

// readNumbered returns a line for each of Live.java's events, in the order of their numbers.
func readNumbered(r *jfrreader.Reader) (lines []string, err error) {
	for e, err := range jfrreader.All[numbered](r, "live.Numbered", "live.Late") {
		if err != nil {
			return lines, err
		}
		method := ""
		if e.StackTrace != nil {
			method = e.StackTrace.Frames[0].Method
		}
		lines = append(lines, fmt.Sprintf("%07d|%s|%s|%s", e.Number, e.EventThread.Name(), method, e.Text))
	}
	slices.Sort(lines)
	return lines, nil
}

func TestFollowThroughRotations(t *testing.T) {
	eachJDK(t, func(t *testing.T, release int) {
		const batch, rotations = 1000, 12 // each order to rotate ends two chunks
		jvm := livetest.Start(t, release)
		r, err := jfrreader.Follow(patience(t), jvm.Base, nil)
		testenv.Must(t, err)

		// A second name for each chunk outlasts the JVM's deletions, and shows what the JVM wrote.
		kept, mostAtOnce := t.TempDir(), 0
		var want []string
		do := func(orders ...string) {
			for _, order := range orders {
				if method := map[string]string{"commit": "commit", "late": "commitLate"}[order]; method != "" {
					for first := len(want); len(want) < first+batch; {
						want = append(want, fmt.Sprintf("%07d|from-%d|%s|a text for the numbers from %d", len(want), first, method, len(want)/100*100))
					}
					order = fmt.Sprint(order, " ", batch)
				}
				jvm.Do(order)
				chunks, _ := filepath.Glob(filepath.Join(jvm.Base, "*", "*.jfr"))
				mostAtOnce = max(mostAtOnce, len(chunks))
				for _, path := range chunks {
					_ = os.Link(path, filepath.Join(kept, filepath.Base(path))) // most have been linked before
				}
			}
		}
		var driving sync.WaitGroup
		defer driving.Wait()
		driving.Go(func() {
			do("record 1000000", "commit", "sleep 1500", "commit", "sleep 1100", "late", "commit", "sleep 1100")
			for range rotations {
				do("commit", "late", "rotate", "sleep 200")
			}
			do("commit", "exit")
		})
		got, err := readNumbered(r)
		testenv.Must(t, err)
		driving.Wait()

		if chunks, _ := os.ReadDir(kept); len(chunks) <= 20 || mostAtOnce >= len(chunks) {
			t.Errorf("the JVM wrote %d chunks, and had up to %d at once", len(chunks), mostAtOnce)
		}
		written, err := readNumbered(readtest.File(t, kept))
		testenv.Must(t, err)
		checkEqual(t, got, written)
		if len(got) != len(want) {
			t.Fatalf("got %d events, want %d", len(got), len(want))
		}
		incomplete := 0
		for i := range got {
			wanted := strings.Split(want[i], "|")
			for j, part := range strings.Split(got[i], "|") {
				if part == "" { // JDK 17 leaves a few out around a rotation
					incomplete++
				} else if part != wanted[j] {
					t.Fatalf("got %s, want %s", got[i], want[i])
				}
			}
		}
		if incomplete > len(want)/10 {
			t.Errorf("%d values of %d events are null", incomplete, len(want))
		}
	})
}

func TestFollowProcessUntilItIsKilled(t *testing.T) {
	needLinux(t)
	eachJDK(t, func(t *testing.T, release int) {
		jvm := livetest.Start(t, release)
		_, err := jfrreader.FollowProcess(t.Context(), jvm.Process.Pid, nil)
		checkErrorHas(t, err, fmt.Sprintf("jcmd %d JFR.start", jvm.Process.Pid))

		// A time without any recording is no gap.
		jvm.Do("record 0", "commit 10")
		r, err := jfrreader.FollowProcess(patience(t), jvm.Process.Pid, nil)
		testenv.Must(t, err)
		seen := 0
		for _, err = range r.Events("live.Numbered") {
			if err != nil {
				break
			}
			switch seen++; seen {
			case 10:
				jvm.Do("stop", "sleep 300", "record 0", "commit 5")
			case 15:
				// More than the JVM buffers, so the file gets events before their constants.
				jvm.Do("late 500000")
				snapshot, err := readNumbered(readtest.File(t, jvm.Base))
				if err != nil || len(snapshot) < 5 || slices.ContainsFunc(snapshot, func(line string) bool { return strings.Contains(line, "||") }) {
					t.Errorf("Open gave %d events, some perhaps without constants, and the error %v", len(snapshot), err)
				}
				testenv.Must(t, jvm.Process.Kill())
			}
		}
		if seen != 15 || !errors.Is(err, jfrreader.ErrUnfinished) {
			t.Errorf("got %d events, and then %v", seen, err)
		}
	})
}

func TestFollowProcessToAnotherRepository(t *testing.T) {
	needLinux(t)
	t.Parallel()
	jvm := livetest.Start(t, 25)
	jvm.Do("record 0", "commit 1")
	r, err := jfrreader.FollowProcess(patience(t), jvm.Process.Pid, goOn(new([]*jfrreader.FormatError)))
	testenv.Must(t, err)
	var got []int
	for e := range sound(jfrreader.All[numbered](r, "live.Numbered")) {
		if got = append(got, e.Number); len(got) == 1 {
			testenv.Run(t, testenv.JDK(t, 25, "jcmd"), fmt.Sprint(jvm.Process.Pid), "JFR.configure", "repositorypath="+t.TempDir())
			jvm.Do("commit 1")
		} else {
			jvm.Do("exit")
		}
	}
	checkEqual(t, got, []int{0, 1})
}

// TestFollowBetweenRecordings begins while the JVM has no chunk, and needs the last stop of a recording in order to go on.
func TestFollowBetweenRecordings(t *testing.T) {
	needLinux(t)
	t.Parallel()
	jvm := livetest.Start(t, 25)
	jvm.Do("record 0", "stop")
	dirs, _ := filepath.Glob(filepath.Join(jvm.Base, "*"))
	r, err := jfrreader.Follow(patience(t), dirs[0], nil)
	testenv.Must(t, err)
	jvm.Do("record 0", "sleep 1000", "collect", "keep")
	for c, err := range jfrreader.Collections(r) {
		testenv.Must(t, err)
		if c.Cause == "System.gc()" {
			testenv.Must(t, jvm.Process.Kill())
		}
	}
}
