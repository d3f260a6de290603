package acctest

import (
	"bufio"
	"bytes"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"
)

// serveMoto ends when its input does, so the server cannot outlive a test that crashes or times out.
const serveMoto = `
import logging, os, sys
from moto.server import ThreadedMotoServer
logging.getLogger("werkzeug").setLevel(logging.ERROR)
server = ThreadedMotoServer("127.0.0.1", 0, verbose=False)
server.start()
print(server.get_host_and_port()[1], flush=True)
sys.stdin.read()
os._exit(0)
`

// A Moto is a running moto server, which emulates AWS.
type Moto struct {
	// URL is its endpoint, on loopback.
	URL string

	callCounter
}

// StartMoto starts a server that ends with the test. It takes seconds to start, and its first EC2 call in
// each region takes more, so share one among subtests.
func StartMoto(t testing.TB) *Moto {
	t.Helper()
	server, err := filepath.EvalSymlinks(Tool(t, "moto", "moto_server"))
	Must(t, err)
	python := filepath.Join(filepath.Dir(server), "python3")
	if !exists(python) {
		python = "python3"
	}

	command := exec.Command(python, "-c", serveMoto)
	environment, err := Environment(t.TempDir())
	Must(t, err)
	for name, value := range environment {
		command.Env = append(command.Env, name+"="+value)
	}
	// Moto would otherwise make up a thousand machine images at the first EC2 call.
	command.Env = append(command.Env, "MOTO_EC2_LOAD_DEFAULT_AMIS=false")
	var stderr bytes.Buffer
	command.Stderr = &stderr
	stdin, err := command.StdinPipe()
	Must(t, err)
	stdout, err := command.StdoutPipe()
	Must(t, err)
	Must(t, command.Start())
	stop := sync.OnceFunc(func() {
		_ = stdin.Close()
		_ = command.Process.Kill()
		_ = command.Wait()
	})
	t.Cleanup(stop)

	giveUp := time.AfterFunc(3*time.Minute, stop)
	port, err := bufio.NewReader(stdout).ReadString('\n')
	giveUp.Stop()
	if err != nil {
		stop()
		t.Fatalf("moto did not start: %v\n%s", err, &stderr)
	}

	moto := &Moto{}
	proxy := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: "127.0.0.1:" + strings.TrimSpace(port)})
	proxy.ErrorLog = log.New(io.Discard, "", 0)
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		moto.count(r)
		proxy.ServeHTTP(w, r)
	}))
	t.Cleanup(front.Close)
	moto.URL = front.URL
	return moto
}

// A callCounter counts the requests to an AWS endpoint by their action.
type callCounter struct {
	lock  sync.Mutex
	calls map[string]int
}

// count returns a request's parameters, and leaves its body to be read again.
func (c *callCounter) count(r *http.Request) url.Values {
	body, _ := io.ReadAll(r.Body)
	r.Body = io.NopCloser(bytes.NewReader(body))
	parameters, _ := url.ParseQuery(string(body))

	c.lock.Lock()
	defer c.lock.Unlock()
	if c.calls == nil {
		c.calls = map[string]int{}
	}
	c.calls[parameters.Get("Action")]++
	return parameters
}

// Calls returns how many requests so far had an action, such as DescribeAvailabilityZones.
func (c *callCounter) Calls(action string) int {
	c.lock.Lock()
	defer c.lock.Unlock()
	return c.calls[action]
}
