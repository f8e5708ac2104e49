package jfrreader_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/internal/query/pass"
	"github.com/jfrkit/jfrkit/internal/testing/craft"
	"github.com/jfrkit/jfrkit/internal/testing/testenv"
	"github.com/jfrkit/jfrkit/jfrreader"
	"github.com/jfrkit/jfrkit/schema"
)

// salvage reads what it can, with constants as keys, and checks that a stream gives the same as bytes do.
func salvage(t *testing.T, recording []byte) (lines []string, damage []*jfrreader.FormatError, err error) {
	t.Helper()
	r, err := jfrreader.FromBytes(recording, goOn(&damage))
	if err != nil {
		return nil, nil, err
	}
	lines, err = describeAll(r, 1)
	var streamDamage []*jfrreader.FormatError
	streamed, _ := describeAll(must(jfrreader.NewReader(bytes.NewReader(recording), goOn(&streamDamage))), 1)
	if !slices.Equal(lines, streamed) || len(damage) != len(streamDamage) {
		t.Errorf("bytes give %d events and %v; a stream gives %d and %v", len(lines), damage, len(streamed), streamDamage)
	}
	return lines, damage, err
}

func TestOddRecordings(t *testing.T) {
	table := must(os.ReadFile(testenv.Shared(t, "recordings/odd/README.md")))
	rows := regexp.MustCompile(`(?m)^\| (\S+-jdk\S+) \|[^|]+\| (\d+)`).FindAllStringSubmatch(string(table), -1)
	checkEqual(t, len(rows), 22)
	for _, row := range rows {
		name, want := row[1], must(strconv.Atoi(row[2]))
		lines, damage, err := salvage(t, must(os.ReadFile(testenv.Shared(t, "recordings/odd/"+name+".jfr"))))
		if len(lines) != want || (err != nil) != (want == 0) {
			t.Errorf("%s: %d events, %v; want %d", name, len(lines), err, want)
		}
		var cause error
		switch kind, _, _ := strings.Cut(name, "-"); {
		case want == 0:
			continue
		case kind == "cut":
			cause = io.ErrUnexpectedEOF
		case kind == "kill9" || kind == "live":
			cause = jfrreader.ErrUnfinished
		}
		if cause == nil && len(damage) > 0 || cause != nil && (len(damage) != 1 || !errors.Is(damage[0], cause)) {
			t.Errorf("%s: damage is %v, want %v", name, damage, cause)
		}
	}
}

func TestJoinedRunsKeepTheirThreadsAndTimes(t *testing.T) {
	type tick struct {
		EventThread *schema.Thread
		StartTime   jfrreader.Value
	}
	counts := make(map[string]int)
	for c := range sound(strictReader(t, fixture(t, "cat-jdk17-jdk17")).Chunks()) {
		for e := range sound(jfrreader.All[tick](c, "odd.Tick")) {
			counts[e.EventThread.Name()]++
			if offset := e.StartTime.Time().Sub(c.Start()); offset < 0 || offset > c.Duration() {
				t.Fatalf("a tick lies %v into a chunk of %v", offset, c.Duration())
			}
		}
	}
	checkEqual(t, counts, map[string]int{"first-run": 60, "second-run": 60})
}

func TestDamageIsAnErrorUnlessAskedToGoOn(t *testing.T) {
	lines, err := describeAll(strictReader(t, fixture(t, "cut-last-chunk-jdk17")), 0)
	fault, ok := errors.AsType[*jfrreader.FormatError](err)
	if len(lines) != 213 || !ok || fault.Chunk != 3 || fault.Offset != 326101 || !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("read %d events, then %v; want the 213 of the whole chunks", len(lines), err)
	}
	if _, err := describeAll(strictReader(t, fixture(t, "kill9-jdk21")), 0); !errors.Is(err, jfrreader.ErrUnfinished) {
		t.Errorf("got %v, want ErrUnfinished", err)
	}
	errEnough := errors.New("enough")
	r := must(jfrreader.FromBytes(fixture(t, "kill9-jdk21"), &jfrreader.Options{OnDamage: func(*jfrreader.FormatError) error { return errEnough }}))
	if _, err := describeAll(r, 0); !errors.Is(err, errEnough) {
		t.Errorf("got %v, want the hook's error", err)
	}
}

func TestJoinedAfterDamage(t *testing.T) {
	whole := fixture(t, "types-jdk25")
	for name, tt := range map[string]struct {
		before []byte
		events int
	}{
		"cut":        {fixture(t, "cut-last-chunk-jdk17"), 525},
		"unfinished": {fixture(t, "live-copy-slow-jdk25"), 707},
		"log line":   {[]byte("Picked up JAVA_TOOL_OPTIONS\n"), 0},
		"zeros":      {slices.Concat(whole, make([]byte, 100_000)), 107},
		"half magic": {slices.Concat(whole, []byte("FL")), 107},
	} {
		lines, damage, err := salvage(t, slices.Concat(tt.before, whole))
		if err != nil || len(lines) != tt.events+107 || len(damage) != 1 {
			t.Errorf("%s: %d events, %v, damage %v; want %d events", name, len(lines), err, damage, tt.events+107)
		}
	}
}

func TestLostHeaderIsRestoredFromItsCopy(t *testing.T) {
	whole := fixture(t, "multichunk-jdk17")
	want, _, _ := salvage(t, whole)
	damaged := bytes.Clone(whole)
	clear(damaged[:wire.HeaderSize])
	got, damage, err := salvage(t, damaged)
	if err != nil || len(damage) != 1 || !slices.Equal(got, want) {
		t.Errorf("%d events, %v, damage %v; want all %d", len(got), err, damage, len(want))
	}
}

func TestDamagedSizeIsNotTakenForTheLimit(t *testing.T) {
	recording := fixture(t, "multichunk-jdk17")
	recording[wire.ParseHeader(recording).Size+12] = 0x7f
	if lines, damage, err := salvage(t, recording); err != nil || len(lines) != 645 || len(damage) != 1 {
		t.Errorf("%d events, %v, damage %v", len(lines), err, damage)
	}
}

func TestHeaderWithOnlyItsClockLeft(t *testing.T) {
	recording := fixture(t, "jdk11-g1-steady")
	want, _, _ := salvage(t, recording)
	copy(recording[8:32], bytes.Repeat([]byte{0xff}, 24))
	if got, damage, err := salvage(t, recording); err != nil || len(damage) != 1 || !slices.Equal(got, want) {
		t.Errorf("%d events, %v, damage %v; want all %d", len(got), err, damage, len(want))
	}
}

func TestCheckpointWithDamagedIDIsNotTakenForUndeclared(t *testing.T) {
	c := namedChunk(1)
	c.Checkpoint(c.Pool("test.Name", values(1, "name")))
	c.Event("test.Undeclared", now)
	recording := c.Bytes()
	_, damage, _ := salvage(t, recording)
	if len(damage) != 1 || !errors.Is(damage[0], jfrreader.ErrUndeclared) {
		t.Errorf("the sound file has damage %v", damage)
	}
	recording[wire.ParseHeader(recording).CheckpointOffset+1] = 99
	_, err := describeAll(strictReader(t, recording), 0)
	checkErrorHas(t, err, "damaged records")
}

// from returns the bytes from the first occurrence of text on.
func from(b []byte, text string) []byte {
	before, _, _ := bytes.Cut(b, []byte(text))
	return b[len(before):]
}

func TestConstantsBeforeZerosAreKept(t *testing.T) {
	c := namedChunk(1, 50, 99)
	var entries [][]byte
	for key := 1; key < 100; key++ {
		entries = append(entries, values(key, "the name of "+strconv.Itoa(key)))
	}
	c.Checkpoint(c.Pool("test.Name", entries...))
	recording := c.Bytes()
	clear(from(recording, "of 50")[:200])
	got, err := gather(jfrreader.All[struct{ Name string }](must(jfrreader.FromBytes(recording, goOn(new([]*jfrreader.FormatError)))), "test.E"))
	if checkEqual(t, got, []struct{ Name string }{{"the name of 1"}, {}, {}}); err != nil {
		t.Error(err)
	}
}

func TestConstantsThatDamageReachesBackInto(t *testing.T) {
	c := namedChunk()
	c.Checkpoint(c.Pool("test.Name", values(1, "overwritten")))
	for range 20 {
		c.Event("test.E", now, 1)
	}
	recording := c.Bytes()
	copy(from(recording, "written"), strings.Repeat("\xf7", 40))
	got, err := gather(jfrreader.All[struct{ Name string }](must(jfrreader.FromBytes(recording, goOn(new([]*jfrreader.FormatError)))), "test.E"))
	if err != nil || len(got) < 10 || got[0].Name != "" {
		t.Errorf("got %q, %v; want events without the name", got, err)
	}
}

func TestCutCompressedFile(t *testing.T) {
	packed := gzipped(fixture(t, "multichunk-jdk17"))
	lines, damage, err := salvage(t, packed[:len(packed)-500])
	if err != nil || len(lines) < 500 || len(damage) == 0 || !errors.Is(damage[len(damage)-1], io.ErrUnexpectedEOF) {
		t.Errorf("%d events, %v, damage %v", len(lines), err, damage)
	}
}

func TestDamagedConstants(t *testing.T) {
	c := namedChunk(1, 2)
	c.Checkpoint(c.Pool("test.Name", values(1, "sound")))
	c.Checkpoint(c.Pool("test.Name", values(2, "suspect"), values(3, []byte{9, 9, 9})))
	type event struct{ Name string }
	_, err := gather(jfrreader.All[event](strictReader(t, c.Bytes()), "test.E"))
	checkErrorHas(t, err, "damaged constant pool")

	var damage []*jfrreader.FormatError
	got, err := gather(jfrreader.All[event](must(jfrreader.FromBytes(c.Bytes(), goOn(&damage))), "test.E"))
	if checkEqual(t, got, []event{{"sound"}, {""}}); err != nil || len(damage) != 1 {
		t.Errorf("got %v with damage %v", err, damage)
	}

	r := strictReader(t, c.Bytes())
	for e := range sound(r.Events()) {
		checkEqual(t, e.Field("name").String(), "sound")
		break
	}
	checkErrorHas(t, r.Close(), "damaged constant pool")
}

func TestClaimedLengthsAreNotAllocated(t *testing.T) {
	c := craft.New(10)
	c.Struct("test.Nothing")
	c.Struct("test.Endless", "left test.Endless", "right test.Endless")
	c.EventType("test.E", "startTime", "list []long", "text java.lang.String", "none []test.Nothing")
	c.EventType("test.Deep", "startTime", "tree test.Endless")
	c.Event("test.E", now, 1<<40, 1, 0)
	c.Event("test.E", now, 0, 3, 1<<30, 0)
	c.Event("test.E", now, 0, 1, 1<<50)
	c.Event("test.Deep", now)
	recording := c.Bytes()
	binary.BigEndian.PutUint64(recording[8:], 1<<30)
	if n := allocatedBytes(func() {
		if lines, damage, _ := salvage(t, recording); len(lines) > 0 || len(damage) == 0 {
			t.Errorf("got %q with damage %v", lines, damage)
		}
	}); n > 1<<20 {
		t.Errorf("reading %d bytes allocated %d", len(recording), n)
	}
}

// invented returns the events of got that are not in the original.
func invented(got []string, original map[string]bool) []string {
	return slices.DeleteFunc(slices.Clone(got), func(line string) bool { return original[line] })
}

func TestCutAndCorruptAnywhere(t *testing.T) {
	trials := 120
	if testing.Short() {
		trials = 24
	} else if os.Getenv("CI") != "" {
		trials = 600
	}
	whole := slices.Concat(fixture(t, "jdk25-g1-list"), fixture(t, "types-jdk25"))
	all, _, _ := salvage(t, whole)
	original := make(map[string]bool)
	for _, line := range all {
		original[line] = true
	}
	var events []wire.Event // of the first chunk
	testenv.Must(t, pass.Run(strictReader(t, whole), pass.InOrder(func(c *pass.Chunk) error {
		if events == nil {
			events = slices.Collect(c.Events())
		}
		return nil
	})))
	random := rand.New(rand.NewPCG(1, 2))
	for trial := range trials {
		damaged := bytes.Clone(whole)
		// Within one event's bytes, damage can leave another well-formed event: there is no checksum.
		e := events[random.IntN(len(events))]
		from := e.Start + random.IntN(e.End-e.Start)
		to := e.End + 8<<random.IntN(9)
		switch trial % 4 {
		case 0:
			from, to = random.IntN(len(whole)), len(whole)
			damaged = damaged[:from]
		case 1:
			to, damaged = len(whole), damaged[:from]
		case 2:
			clear(damaged[from:to])
		default:
			for i := from; i < to; i++ {
				damaged[i] = byte(random.Uint32())
			}
		}
		var damage []*jfrreader.FormatError
		r, err := jfrreader.FromBytes(damaged, goOn(&damage))
		var got []string
		if err == nil {
			got, err = describeAll(r, 1)
		}
		if made := invented(got, original); len(made) > 0 {
			t.Errorf("trial %d, bytes %d to %d: invented %q", trial, from, to, made)
		}
		if len(damage) == 0 && err == nil {
			t.Errorf("trial %d, bytes %d to %d: no damage was reported", trial, from, to)
		}
		untouched := 0
		for _, e := range events {
			if e.End <= from || e.Start >= to {
				untouched++
			}
		}
		// Damage that reaches the metadata loses the chunk. Otherwise only its neighbours may go too.
		metadataLost := slices.ContainsFunc(damage, func(e *jfrreader.FormatError) bool { return strings.Contains(e.Error(), "metadata") })
		if !metadataLost && err == nil && len(got) < untouched-3 {
			t.Errorf("trial %d, bytes %d to %d: %d events of %d untouched ones", trial, from, to, len(got), untouched)
		}
	}
}
