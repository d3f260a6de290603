package acctest

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"sync"
	"testing"
)

// ModuleHosts stands in for all that modules are downloaded from: git hosts, registries and a web server.
type ModuleHosts struct {
	// URL is the web server's, on loopback.
	URL string

	t            testing.TB
	repositories string

	lock     sync.Mutex
	releases map[string]map[string]string // The location of each version of each module.
	archives map[string][]byte
}

// NewModuleHosts starts hosts that hold nothing yet.
func NewModuleHosts(t testing.TB) *ModuleHosts {
	t.Helper()
	h := &ModuleHosts{t: t, repositories: t.TempDir(), releases: map[string]map[string]string{}, archives: map[string][]byte{}}
	routes := http.NewServeMux()
	routes.HandleFunc("/modules/{namespace}/{name}/{system}/versions", h.serveVersions)
	routes.HandleFunc("/modules/{namespace}/{name}/{system}/{version}/download", h.serveLocation)
	routes.HandleFunc("/archives/{name}", h.serveArchive)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		h.lock.Lock()
		defer h.lock.Unlock()
		routes.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	h.URL = server.URL
	return h
}

// Serve points a workspace's git hosts, both default registries and registry.example.com here.
func (h *ModuleHosts) Serve(w *Workspace) *Workspace {
	h.t.Helper()
	maps.Copy(w.Env, h.gitEnvironment())
	config, err := os.ReadFile(w.Env["TF_CLI_CONFIG_FILE"])
	Must(h.t, err)
	for _, host := range []string{Engine{}.Host(), Engine{Tofu: true}.Host(), "registry.example.com"} {
		config = fmt.Appendf(config, "host %q {\n  services = {\n    \"modules.v1\" = %q\n  }\n}\n", host, h.URL+"/modules/")
	}
	Must(h.t, os.WriteFile(w.Env["TF_CLI_CONFIG_FILE"], config, 0o600))
	return w
}

// Release lists a version of a module such as acme/network/aws in the registry. Its location is a git source or an archive's URL.
func (h *ModuleHosts) Release(module, version, location string) {
	h.lock.Lock()
	defer h.lock.Unlock()
	if h.releases[module] == nil {
		h.releases[module] = map[string]string{}
	}
	h.releases[module][version] = location
}

// Withdraw takes a version of a module off the registry's list.
func (h *ModuleHosts) Withdraw(module, version string) {
	h.lock.Lock()
	defer h.lock.Unlock()
	delete(h.releases[module], version)
}

// Archive serves files as a zip archive, and returns its URL.
func (h *ModuleHosts) Archive(name string, files Files) string {
	h.t.Helper()
	var content bytes.Buffer
	archive := zip.NewWriter(&content)
	for _, path := range slices.Sorted(maps.Keys(files)) {
		file, err := archive.Create(path)
		Must(h.t, err)
		_, err = file.Write([]byte(files[path]))
		Must(h.t, err)
	}
	Must(h.t, archive.Close())

	h.lock.Lock()
	defer h.lock.Unlock()
	h.archives[name] = content.Bytes()
	return h.URL + "/archives/" + name
}

func (h *ModuleHosts) releasesOf(r *http.Request) map[string]string {
	return h.releases[r.PathValue("namespace")+"/"+r.PathValue("name")+"/"+r.PathValue("system")]
}

func (h *ModuleHosts) serveVersions(w http.ResponseWriter, r *http.Request) {
	var versions []map[string]string
	for _, version := range slices.Sorted(maps.Keys(h.releasesOf(r))) {
		versions = append(versions, map[string]string{"version": version})
	}
	list, _ := json.Marshal(versions) // Strings always encode.
	_, _ = fmt.Fprintf(w, `{"modules": [{"versions": %s}]}`, list)
}

func (h *ModuleHosts) serveLocation(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("X-Terraform-Get", h.releasesOf(r)[r.PathValue("version")])
	w.WriteHeader(http.StatusNoContent)
}

func (h *ModuleHosts) serveArchive(w http.ResponseWriter, r *http.Request) {
	content, exists := h.archives[r.PathValue("name")]
	if !exists {
		http.NotFound(w, r)
		return
	}
	_, _ = w.Write(content)
}
