// Command catalog writes the catalog of package facts, by asking the providers in .tools how they plan changes. It runs
// at the top of the repository, and needs no network. Its arguments limit it to some providers, such as aws.
//
// With -types it writes no file. It prints the rows of the types that match. -errors shows why a row is undecided.
package main

import (
	"bytes"
	"compress/gzip"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/plugin"
)

// A source is a provider to ask.
type source struct{ address, version, binary string }

// pinned returns the provider that scripts/tools.sh has installed below a repository's top.
func pinned(top, name string) source {
	found := must(filepath.Glob(filepath.Join(top, ".tools", "provider-"+name, "plugins", "registry.terraform.io", "hashicorp", name, "*", "*", "*")))
	if len(found) != 1 {
		check(fmt.Errorf("found %d builds of the provider %s: run scripts/tools.sh provider-%[2]s", len(found), name))
	}
	return source{"hashicorp/" + name, filepath.Base(filepath.Dir(filepath.Dir(found[0]))), found[0]}
}

const guardAddress = "terraformproviderguard/guard"

var pinnedNames = []string{"aws", "google", "azurerm", "local", "null", "random", "time", "tls"}

func main() {
	log.SetFlags(0)
	guard := flag.String("guard", "bin/terraform-provider-guard", "guard's own binary")
	version := flag.String("version", "dev", "guard's own version")
	types := flag.String("types", "", "print the resource types that match this regular expression, and write no file")
	showsErrors := flag.Bool("errors", false, "print the errors that the plans give")
	flag.Parse()
	errorLog := io.Discard
	if *showsErrors {
		errorLog = os.Stderr
	}
	debug.SetGCPercent(400)

	sources := []source{{guardAddress, *version, must(filepath.Abs(*guard))}}
	for _, name := range pinnedNames {
		sources = append(sources, pinned(must(os.Getwd()), name))
	}
	var group errgroup.Group
	for _, from := range sources {
		if flag.NArg() > 0 && !slices.Contains(flag.Args(), path.Base(from.address)) {
			continue
		}
		group.Go(func() error {
			if *types != "" {
				_, err := fmt.Println(strings.Join(ask(from, regexp.MustCompile(*types).MatchString, errorLog), "\n\n"))
				return err
			}
			return write(from, ask(from, func(string) bool { return true }, errorLog))
		})
	}
	check(group.Wait())
}

// ask returns the catalog's paragraph for each type that is wanted. Several processes of the provider share the types.
func ask(from source, isWanted func(typeName string) bool, errorLog io.Writer) []string {
	first := startProvider(from, nil, errorLog)
	types := slices.DeleteFunc(first.schemas.Types(addrs.Managed), func(typeName string) bool { return !isWanted(typeName) })
	paragraphs := make([]string, len(types))
	var taken, answered atomic.Int64
	work := func(p *provider) {
		defer p.close()
		for i := taken.Add(1) - 1; i < int64(len(types)); i = taken.Add(1) - 1 {
			began := time.Now()
			behaviour := surveyType(p, types[i], must(p.schemas.Of(plugin.Subject{Kind: addrs.Managed, Type: types[i]})))
			_, _ = fmt.Fprintf(errorLog, "%s took %.1f s\n", types[i], time.Since(began).Seconds())
			if paragraphs[i] = behaviour.Text(types[i]); behaviour.IsAnswered {
				answered.Add(1)
			}
		}
	}
	var workers sync.WaitGroup
	for range min(runtime.NumCPU()-1, len(types)/100) {
		workers.Go(func() { work(startProvider(from, first.schemas, errorLog)) })
	}
	work(first)
	workers.Wait()
	log.Printf("%s %s answered for %d of %d types", from.address, from.version, answered.Load(), len(types))
	return paragraphs
}

func write(from source, paragraphs []string) error {
	var file bytes.Buffer
	compressor := must(gzip.NewWriterLevel(&file, gzip.BestCompression))
	must(fmt.Fprintf(compressor, "%s\n\n%s\n", from.version, strings.Join(paragraphs, "\n\n")))
	check(compressor.Close())
	name := strings.Replace(from.address, "/", "_", 1) + ".txt.gz"
	return os.WriteFile(filepath.Join("internal", "facts", "catalog", name), file.Bytes(), 0o644)
}

// check and must end the program. A provider's refusals and crashes are answers, and never come here.
func check(err error) {
	if err != nil {
		log.Panic(err)
	}
}

func must[T any](result T, err error) T {
	check(err)
	return result
}
