package module

import (
	"cmp"
	"path/filepath"

	"github.com/hashicorp/hcl/v2"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/lists"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/host"
)

// ProviderLock is the engines' dependency lock file.
const ProviderLock = ".terraform.lock.hcl"

// lockEntries returns the blocks of the dependency lock file, by address. It has none if that cannot be read.
func lockEntries(files host.Files, workDir string) map[string]Body {
	content, _ := ReadRegularFrom(files, filepath.Join(workDir, ProviderLock))
	parsed, err := parseUnlessInUse(ProviderLock, content)
	if err != nil {
		return nil
	}
	blocks, _, _ := parsed.Body.PartialContent(&hcl.BodySchema{
		Blocks: []hcl.BlockHeaderSchema{{Type: "provider", LabelNames: []string{"address"}}},
	})
	entries := map[string]Body{}
	for _, block := range blocks.Blocks {
		entries[block.Labels[0]] = parsed.readBlock(block)
	}
	return entries
}

// LockedProviders returns the versions in the dependency lock file, by address.
func LockedProviders(files host.Files, workDir string) map[string]string {
	locked := map[string]string{}
	for address, entry := range lockEntries(files, workDir) {
		locked[address] = entry.Arguments["version"].Literal()
	}
	return locked
}

// LockedHashes returns the hashes that the dependency lock file has for a provider.
func LockedHashes(files host.Files, workDir, address string) []string {
	if written := lockEntries(files, workDir)[address].Arguments["hashes"]; written != nil {
		entries, _ := hcl.ExprList(written.Expr)
		return lists.Map(entries, LiteralText)
	}
	return nil
}

// RequiredProviders returns the entries of every required_providers block, in the order of the files.
func (c *Config) RequiredProviders() (entries []*Argument) {
	for _, settings := range c.OtherBlocks("terraform") {
		for _, required := range settings.Blocks("required_providers") {
			entries = append(entries, required.SortedArguments()...)
		}
	}
	return entries
}

// VersionConstraint returns that of an entry in required_providers, which is an object or only the constraint.
func (a *Argument) VersionConstraint() string {
	return LiteralText(cmp.Or(a.Attribute("version"), a.Expr))
}

// ProviderConstraints yields what the module demands of the versions of providers, each with the provider's local name.
func (c *Config) ProviderConstraints(yield func(local, constraint string) bool) {
	// An override file takes the place of the whole entry.
	constraints := map[string]string{}
	for _, entry := range c.RequiredProviders() {
		constraints[entry.Name] = entry.VersionConstraint()
	}
	for local, constraint := range constraints {
		if constraint != "" && !yield(local, constraint) {
			return
		}
	}
	for name, block := range c.Providers {
		if old := block.Arguments["version"].Literal(); old != "" && !yield(name.Local, old) {
			return
		}
	}
}
