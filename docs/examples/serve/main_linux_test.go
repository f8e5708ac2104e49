package main

import (
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/jfrkit/jfrkit/internal/testing/livetest"
	"github.com/jfrkit/jfrkit/internal/testing/testenv"
)

func TestServe(t *testing.T) {
	jvm := livetest.Start(t, 25, "-XX:StartFlightRecording", "-Xmx64m")
	program := filepath.Join(t.TempDir(), "serve")
	testenv.Run(t, "go", "build", "-o", program, ".")
	free, err := net.Listen("tcp", "127.0.0.1:0")
	testenv.Must(t, err)
	testenv.Must(t, free.Close())
	server := exec.CommandContext(t.Context(), program, "-pid", fmt.Sprint(jvm.Process.Pid), "-addr", free.Addr().String())
	server.Stderr = t.Output()
	testenv.Must(t, server.Start())

	var vars struct{ JVMPauses, JVMHeapAfterGCBytes int64 }
	for tries := 0; vars.JVMPauses < 2 && tries < 200; tries++ {
		jvm.Do("collect")
		time.Sleep(300 * time.Millisecond)
		if answer, err := http.Get("http://" + free.Addr().String() + "/debug/vars"); err == nil {
			testenv.Must(t, json.NewDecoder(answer.Body).Decode(&vars))
			testenv.Must(t, answer.Body.Close())
		}
	}
	if vars.JVMPauses < 2 || vars.JVMHeapAfterGCBytes <= 0 || vars.JVMHeapAfterGCBytes > 64<<20 {
		t.Errorf("got %+v", vars)
	}
	jvm.Do("exit")
	testenv.Must(t, server.Wait())
}
