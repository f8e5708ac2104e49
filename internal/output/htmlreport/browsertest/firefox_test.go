package browsertest

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// A firefox is a browser that speaks Marionette: JSON arrays, each after its length and a colon.
type firefox struct {
	t    *testing.T
	conn net.Conn
	in   *bufio.Reader
	sent int
}

// Firefox chooses a free port and writes it to a file. Without names to resolve it calls no server of its own.
const preferences = `user_pref("marionette.port", 0); user_pref("network.dns.disabled", true); user_pref("network.proxy.type", 0);`

func startFirefox(t *testing.T) *firefox {
	t.Helper()
	program, err := exec.LookPath("firefox-esr")
	if err != nil && os.Getenv("CI") == "" {
		t.Skip("this test needs firefox-esr on $PATH")
	}
	profile := filepath.Dir(write(t, "user.js", []byte(preferences)))
	cmd := exec.Command(program, "--headless", "--marionette", "--no-remote", "--profile", profile, "--window-size=1280,2000")
	cmd.Env = append(os.Environ(), "HOME="+profile, "MOZ_DISABLE_NONLOCAL_CONNECTIONS=1")
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		// It has been asked to quit, unless the test failed early.
		kill := time.AfterFunc(10*time.Second, func() { _ = cmd.Process.Kill() })
		_ = cmd.Wait()
		kill.Stop()
	})
	var port []byte
	for deadline := time.Now().Add(time.Minute); len(port) == 0 && time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
		port, _ = os.ReadFile(filepath.Join(profile, "MarionetteActivePort"))
	}
	conn, err := net.Dial("tcp", "127.0.0.1:"+strings.TrimSpace(string(port)))
	if err != nil {
		t.Fatal(err)
	}
	_ = conn.SetDeadline(time.Now().Add(2 * time.Minute)) // it fails only if conn is closed
	f := &firefox{t: t, conn: conn, in: bufio.NewReader(conn)}
	t.Cleanup(func() {
		f.send("Marionette:Quit", object{})
		_, _ = io.Copy(io.Discard, conn)
		_ = conn.Close()
	})
	f.receive() // the greeting
	f.call("WebDriver:NewSession", object{})
	return f
}

type object = map[string]any

func (f *firefox) send(command string, parameters object) {
	f.t.Helper()
	f.sent++
	message, err := json.Marshal([]any{0, f.sent, command, parameters})
	if err == nil {
		_, err = fmt.Fprintf(f.conn, "%d:%s", len(message), message)
	}
	if err != nil {
		f.t.Fatal(err)
	}
}

func (f *firefox) receive() []byte {
	f.t.Helper()
	var length int
	if _, err := fmt.Fscanf(f.in, "%d:", &length); err != nil {
		f.t.Fatal(err)
	}
	message := make([]byte, length)
	if _, err := io.ReadFull(f.in, message); err != nil {
		f.t.Fatal(err)
	}
	return message
}

func (f *firefox) call(command string, parameters object) any {
	f.t.Helper()
	f.send(command, parameters)
	var reply [4]any // its type, its number, an error and a result
	if err := json.Unmarshal(f.receive(), &reply); err != nil || reply[2] != nil {
		f.t.Fatalf("%s %v: %v %v", command, parameters, err, reply[2])
	}
	result, _ := reply[3].(object)
	return result["value"]
}

func (f *firefox) until(condition string) {
	f.t.Helper()
	f.call("WebDriver:ExecuteAsyncScript", object{"args": []any{}, "script": `
		const done = arguments[0], text = selector => document.querySelector(selector).textContent;
		const inked = selector => ` + pixels + `(document.querySelector(selector)).some(byte => byte > 0);
		(function look() { (` + condition + `) ? done() : setTimeout(look, 20) })()`})
}

func (f *firefox) click(selector string) {
	f.t.Helper()
	element, _ := f.call("WebDriver:FindElement", object{"using": "css selector", "value": selector}).(object)
	for _, id := range element {
		f.call("WebDriver:ElementClick", object{"id": id})
	}
}

func TestFirefox(t *testing.T) {
	page := analysis(t, recording("jdk21-parallel-leak"))
	f := startFirefox(t)
	f.call("WebDriver:Navigate", object{"url": "file://" + filepath.ToSlash(page)})
	f.until(`"ready" in document.body.dataset && text("#findings").includes("memory-leak")`)
	f.until(`["#chart canvas", "#strip canvas", "#flames canvas", ".lanes canvas"].every(inked)`)
	f.click("#pause .before")
	f.until(`text("#when").includes("Before GC(") && text("#sites tbody").includes("%")`)
	f.click("#sites button")
	f.until(`text("#focus").startsWith("Callers of") && location.hash.includes("callers=")`)
	f.call("WebDriver:Back", object{})
	f.until(`text("#focus").startsWith("Each frame") && text("#when").includes("Before GC(")`)
}
