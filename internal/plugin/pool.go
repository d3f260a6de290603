package plugin

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/cache"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/store"
)

// A Pool has the providers of one run: one process for each, however many root modules have a copy of its binary. It is
// safe for concurrent use.
type Pool struct {
	ctx      context.Context
	stop     context.CancelFunc
	patience time.Duration

	mutex     sync.Mutex
	providers map[string]*Provider
}

// NewPool takes the patience that Start does. The caller must call Close.
func NewPool(ctx context.Context, patience time.Duration) *Pool {
	ctx, stop := context.WithCancel(ctx)
	return &Pool{ctx: ctx, stop: stop, patience: patience, providers: map[string]*Provider{}}
}

// Close ends every process.
func (p *Pool) Close() {
	p.stop()
	p.mutex.Lock()
	defer p.mutex.Unlock()
	for _, provider := range p.providers {
		if process, err := provider.process(); err == nil {
			process.Close()
		}
	}
}

// Provider returns the provider that a binary is, and starts it in the background if it is new. release names it, as in
// "hashicorp/aws 6.46.0". That is empty for a developer's own build, whose schemas are not kept on disk.
func (p *Pool) Provider(binary, release string) (*Provider, error) {
	identity, isRelease := binary, release != ""
	if isRelease {
		fingerprint, err := fingerprintOf(binary)
		if err != nil {
			return nil, err
		}
		identity = release + " " + fingerprint
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.providers[identity] != nil {
		return p.providers[identity], nil
	}
	provider := &Provider{ctx: p.ctx}
	provider.process = sync.OnceValues(func() (*Process, error) { return Start(p.ctx, binary, environment(), p.patience) })
	provider.asked = sync.OnceValues(func() (*Schemas, error) {
		process, err := provider.process()
		if err != nil {
			return nil, err
		}
		return process.Schemas(p.ctx)
	})
	if provider.Schemas = provider.asked; isRelease {
		provider.Schemas = sync.OnceValues(func() (*Schemas, error) { return storedOr(p.ctx, identity, provider.asked) })
	}
	p.providers[identity] = provider
	// Whoever needs these gets their errors.
	go func() { _, _ = provider.process() }()
	go func() { _, _ = provider.Schemas() }()
	return provider, nil
}

// fingerprintOf tells one build of a release from another, by its size and its first megabyte. That is where a Go
// program has the digest of its own content. To read all of the AWS provider would take longer than the audit.
func fingerprintOf(binary string) (string, error) {
	file, err := os.Open(binary)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }() // Nothing was written.
	sum := sha256.New()
	_, unread := io.Copy(sum, io.LimitReader(file, 1<<20))
	size, err := file.Seek(0, io.SeekEnd)
	return fmt.Sprintf("%d %x", size, sum.Sum(nil)), errors.Join(unread, err)
}

// environment has nothing of the user's but what it takes to run a program.
func environment() []string {
	return []string{
		"PATH=" + os.Getenv("PATH"), "SYSTEMROOT=" + os.Getenv("SYSTEMROOT"), "AWS_EC2_METADATA_DISABLED=true",
		// Otherwise the SDKs write several lines for each call, which nobody reads.
		"TF_LOG_SDK=off", "TF_LOG_SDK_PROTO=off", "TF_LOG_SDK_FRAMEWORK=off", "TF_LOG_SDK_HELPER_SCHEMA=off", "TF_LOG_SDK_MUX=off",
	}
}

// storedOr returns the schemas that the user's cache has for a binary, or else asks for them and stores them. A cache
// that cannot be used only costs time.
func storedOr(ctx context.Context, identity string, ask func() (*Schemas, error)) (*Schemas, error) {
	const name = "schemas"
	origin, err := store.Open(name, identity)
	if err != nil {
		return ask()
	}
	if item, isStored := origin.Find(name); isStored {
		dir, _ := origin.Dir(item) // Find has just read it.
		protocol, _ := strconv.Atoi(item.Facts["protocol"])
		if answer, err := os.ReadFile(filepath.Join(dir, name)); err == nil {
			return indexSchemas(protocol, answer)
		}
	}
	schemas, err := ask()
	if err != nil {
		return nil, err
	}
	if release, err := origin.Hold(ctx); err == nil {
		defer release()
		digest, err := origin.Add(func(dir string) error {
			return errors.Join(os.Mkdir(dir, 0o700), os.WriteFile(filepath.Join(dir, name), schemas.answer, 0o600))
		})
		if err == nil {
			_ = origin.Remember(name, store.Item{Digest: digest, Facts: map[string]string{"protocol": strconv.Itoa(schemas.protocol)}})
		}
	}
	return schemas, nil
}

// A Provider answers for all root modules that use one binary. It is safe for concurrent use.
type Provider struct {
	// Schemas comes from the cache on disk if it can, and so need not wait for the process.
	Schemas func() (*Schemas, error)

	ctx     context.Context
	process func() (*Process, error)
	// asked has the schemas from the process itself.
	asked   func() (*Schemas, error)
	answers cache.Cache[question, []Diagnostic]
	// failure is the first. After it the provider is asked no more, or one that hangs would cost its patience for each body.
	failure atomic.Pointer[error]
}

type question struct {
	subject Subject
	body    [sha256.Size]byte
}

// Validate is that of a Process. It asks only once about equal bodies.
func (p *Provider) Validate(subject Subject, body Encoded) ([]Diagnostic, error) {
	if p == Builtin {
		return nil, nil
	}
	return p.answers.Get(question{subject, sha256.Sum256(body.Msgpack)}, func() (told []Diagnostic, err error) {
		if p.failure.Load() == nil {
			if told, err = p.validate(subject, body); err == nil {
				return told, nil
			}
			p.failure.CompareAndSwap(nil, &err)
		}
		return nil, *p.failure.Load()
	})
}

func (p *Provider) validate(subject Subject, body Encoded) ([]Diagnostic, error) {
	schemas, err := p.Schemas()
	if err == nil && schemas.mustBeAsked {
		_, err = p.asked()
	}
	if err != nil {
		return nil, err
	}
	process, err := p.process()
	if err != nil {
		return nil, err
	}
	return process.Validate(p.ctx, subject, body)
}

// Schema returns that of one subject, or nil if the provider has no such type.
func (p *Provider) Schema(subject Subject) (*Block, error) {
	schemas, err := p.Schemas()
	if err != nil {
		return nil, err
	}
	return schemas.Of(subject)
}
