package moves_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

// An item is an instance of a repeated block: its key if the block has for_each, and whose it is.
type item struct{ key, owner string }

// A block is a module call, or a resource. It has an instance for each item, or one if there are none.
//
// Each module has a resource that names its owner, a secret, and a resource with no arguments.
type block struct {
	name     string
	isModule bool
	// in is nil for a block of the root module.
	in    *block
	items []item
	isMap bool
	// owner is part of the input of a resource, and of all that is in a module. It is empty for a plain module.
	owner string
	// isTwin is set for a resource whose input is one that others have too.
	isTwin bool
	// hasSecret adds a secret of the same name and keys.
	hasSecret bool
	// follower names a resource with as many instances, which differ only in what they refer to. It can be empty.
	follower string
}

// isPlain reports whether the module adds nothing to the owner, so that a block can move into it and stay the same.
func (b *block) isPlain() bool { return b == nil || b.owner == "" && b.in.isPlain() }

func (b *block) isIn(outer *block) bool { return b != nil && (b == outer || b.in.isIn(outer)) }

// A scene is some blocks whose names begin with its seed. Those of every other seed have twins.
type scene struct {
	*rand.Rand

	seed   uint64
	names  int
	blocks []*block
	// users each have a secret in the root module, and nothing else.
	users []string
	// labels has a text for each module that a rename leaves alone.
	labels map[*block]string
}

func (s *scene) name() string {
	s.names++
	return fmt.Sprintf("s%d_%d", s.seed, s.names)
}

func (s *scene) anyModule(fits func(*block) bool) *block {
	choices := []*block{nil}
	for _, b := range s.blocks {
		if b.isModule && fits(b) {
			choices = append(choices, b)
		}
	}
	return choices[s.IntN(len(choices))]
}

func newScene(seed uint64) *scene {
	s := &scene{Rand: rand.New(rand.NewPCG(seed, 0)), seed: seed, labels: map[*block]string{}}
	s.users = []string{s.name(), s.name()}[:1+s.IntN(2)]
	for i := range 6 {
		s.addBlock(i < 2)
	}
	return s
}

func (s *scene) addBlock(isModule bool) {
	b := &block{name: s.name(), isModule: isModule, in: s.anyModule(func(*block) bool { return true }), isMap: s.IntN(3) == 0}
	if s.IntN(2) == 0 {
		b.items = []item{{"x", "ann"}, {"y", "bob"}}[:1+s.IntN(2)]
	}
	if !isModule || b.items != nil || s.IntN(3) == 0 {
		b.owner = b.name
	}
	if !isModule {
		b.isTwin = s.seed%2 == 1 && s.IntN(2) == 0
		if b.hasSecret = !b.isTwin && s.IntN(2) == 0; s.IntN(3) == 0 {
			b.follower = s.name()
		}
	}
	s.blocks, s.labels[b] = append(s.blocks, b), b.name
}

func (s *scene) rename(b *block) {
	if b.name = s.name(); b.follower != "" {
		b.follower = s.name()
	}
}

// refactor changes addresses, and nothing else.
func (s *scene) refactor() {
	for range 1 + s.IntN(5) {
		switch b := s.blocks[s.IntN(len(s.blocks))]; s.IntN(3) {
		case 0:
			s.rename(b)
		case 1:
			b.isMap = !b.isMap
		default:
			if b.in.isPlain() {
				b.in = s.anyModule(func(to *block) bool { return to.isPlain() && !to.isIn(b) })
			}
		}
	}
}

// changeOwners adds, removes and swaps objects.
func (s *scene) changeOwners() {
	s.users[0] = s.name()
	for range 1 + s.IntN(4) {
		b := s.blocks[s.IntN(len(s.blocks))]
		switch edit := s.IntN(6); {
		case edit == 0 && len(b.items) > 0:
			b.items[0] = item{s.name(), s.name()}
		case edit == 1 && len(b.items) > 0:
			b.items[0].owner = s.name()
			s.rename(b)
		case edit == 2 && len(b.items) == 2:
			b.items[0].owner, b.items[1].owner = b.items[1].owner, b.items[0].owner
			s.rename(b)
		case edit == 3 && !b.isModule:
			s.blocks = slices.DeleteFunc(s.blocks, func(other *block) bool { return other == b })
		case edit == 4:
			s.addBlock(b.isModule)
		default:
			// The block is removed, and a copy is added for someone else.
			s.rename(b)
			b.owner = b.name
		}
	}
}

func folderOf(mod *block) string {
	if mod == nil {
		return "."
	}
	return folderOf(mod.in) + "/" + mod.name
}

const within = "variable \"within\" { default = \"\" }\n"

func secret(name, repetition string) string {
	return fmt.Sprintf("resource \"random_bytes\" %q {\n%s\nlength = 8\n}\n", name, repetition)
}

// repetition returns the count or for_each of a block, and the expressions for an instance's owner and its key.
func (b *block) repetition() (argument, owner, key string) {
	var owners, entries []string
	for _, one := range b.items {
		owners, entries = append(owners, fmt.Sprintf("%q", one.owner)), append(entries, fmt.Sprintf("%s = %q", one.key, one.owner))
	}
	switch {
	case b.items == nil:
		return "", "", ""
	case b.isMap:
		return "for_each = { " + strings.Join(entries, ", ") + " }", "${each.value}", "[each.key]"
	}
	return fmt.Sprint("count = ", len(owners)), "${[" + strings.Join(owners, ", ") + "][count.index]}", "[count.index]"
}

func (s *scene) addTo(all acctest.Files) {
	all["./main.tf"] += secret(fmt.Sprintf("s%d_users", s.seed), `for_each = toset(["`+strings.Join(s.users, `", "`)+`"])`)
	for _, b := range s.blocks {
		repetition, owner, key := b.repetition()
		input, file := fmt.Sprintf(`"${var.within}/%s/%s"`, b.owner, owner), folderOf(b.in)+"/main.tf"
		if b.isTwin {
			input = fmt.Sprintf(`"twin-%d"`, s.seed)
		} else if b.owner == "" {
			input = "var.within"
		}
		if b.isModule {
			all[file] += call(b.name, b.name, repetition, "within = "+input)
			all[folderOf(b)+"/main.tf"] += within + secret("own", "") + resource("bare") +
				resource("label", fmt.Sprintf(`input = "${var.within}/label of %s"`, s.labels[b]))
			continue
		}
		if all[file] += resource(b.name, repetition, "input = "+input); b.hasSecret {
			all[file] += secret(b.name, repetition)
		}
		if b.follower != "" {
			all[file] += resource(b.follower, repetition, "triggers_replace = terraform_data."+b.name+key+".id")
		}
	}
}

// An owned is the record of whose an object is. Only twins have the same owner.
type owned struct {
	scene *scene
	owner string
}

// objects returns all objects of the scene, by their addresses.
func (s *scene) objects() map[string]owned {
	all := map[string]owned{}
	for _, user := range s.users {
		all[fmt.Sprintf("random_bytes.s%d_users[%q]", s.seed, user)] = owned{s, user}
	}
	s.addObjectsIn(nil, "", "", all)
	return all
}

func (s *scene) addObjectsIn(mod *block, address, outerOwner string, all map[string]owned) {
	for _, b := range s.blocks {
		for key, owner := range b.instances(mod, outerOwner) {
			if b.isModule {
				inside := address + "module." + b.name + key + "."
				for _, name := range []string{"random_bytes.own", "terraform_data.bare", "terraform_data.label"} {
					all[inside+name] = owned{s, owner + " " + name + " of " + s.labels[b]}
				}
				s.addObjectsIn(b, inside, owner, all)
				continue
			}
			if b.isTwin {
				owner = fmt.Sprint("twin-", s.seed)
			}
			all[address+"terraform_data."+b.name+key] = owned{s, owner}
			all[address+"random_bytes."+b.name+key] = owned{s, owner + " secret"}
			all[address+"terraform_data."+b.follower+key] = owned{s, owner + " follower"}
		}
	}
}

// instances returns the owner of each instance that the block has in a module, by the key as an address has it.
func (b *block) instances(in *block, outerOwner string) map[string]string {
	switch {
	case b.in != in:
		return nil
	case b.owner == "":
		return map[string]string{"": outerOwner}
	case b.items == nil:
		return map[string]string{"": outerOwner + "/" + b.owner}
	}
	owners := map[string]string{}
	for i, one := range b.items {
		key := fmt.Sprintf("[%d]", i)
		if b.isMap {
			key = fmt.Sprintf("[%q]", one.key)
		}
		owners[key] = outerOwner + "/" + b.owner + "/" + one.owner
	}
	return owners
}
