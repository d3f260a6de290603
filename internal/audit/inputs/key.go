package inputs

import "github.com/hashicorp/hcl/v2"

// A key is one attribute name, followed from where it is written to where it is read or dropped. Each variable that
// accepts a key continues it as a new one. So a variable that only passes the attribute to a type that drops it can be
// told from one that keeps it.
type key struct {
	// used is set when something reads the attribute, or could.
	used bool
	// glanced is set when its object goes where no attribute matters by name, as to length.
	glanced bool
	// exported is set when it is in an output that this configuration does not read.
	exported bool
	// askedOf has the objects with this key of which some attribute is read by name.
	askedOf []*value
	// arrivedIn is the variable that a continuation is in, and object is what has it there, if no type declares it.
	arrivedIn *slot
	object    *value

	drops []drop
	// next has its continuation in each variable that accepts it.
	next []*key
	// written is where the module that has this key writes it: in an object, or in the type that accepted it.
	// It is nil for a continuation through a type that names no attributes.
	written *writtenKey

	// lost is the answer of isLost, once lostKnown is set.
	lostKnown, lost bool
}

// A drop is an object that meets a type which lacks one of its attributes.
type drop struct {
	object *value
	by     *slot
}

// isLost reports whether a type drops the key, and nothing else uses it. Ask only when the tracing is done.
func (k *key) isLost() bool {
	if !k.lostKnown {
		k.lostKnown, k.lost = true, !k.used && !k.glanced && !k.goesNowhere()
		for _, next := range k.next {
			k.lost = k.lost && next.isLost()
		}
	}
	return k.lost
}

// isRead reports whether an expression reads the key where it is, or an output has it.
func (k *key) isRead() bool { return k.used || k.exported }

// goesNowhere reports whether no variable is given the key, whether to accept it or to drop it.
func (k *key) goesNowhere() bool { return len(k.next)+len(k.drops) == 0 }

// onwards returns the key and all its continuations.
func (k *key) onwards() []*key {
	all, seen := []*key{k}, map[*key]bool{}
	for i := 0; i < len(all); i++ {
		for _, next := range all[i].next {
			if !seen[next] {
				seen[next] = true
				all = append(all, next)
			}
		}
	}
	return all
}

// An origin is the kind of place in which keys are written.
type origin struct {
	// option reads "-var NAME" or "TF_VAR_NAME" for text that is in no file.
	option string
	// document is set for a decoded file.
	document *document
	// inPackage is set for the files of a downloaded module.
	inPackage bool
	// inValuesFile is set for a file of which no line may be printed.
	inValuesFile bool
	// inCall is set inside a module block, but not in the arguments of merge.
	inCall bool
	// inDefault is set for the default of a variable or of an optional attribute.
	inDefault bool
	// inType is set for an attribute that an object type declares.
	inType bool
}

// A writtenKey is a key where the source writes it. There is one for each place, however often that is evaluated.
type writtenKey struct {
	key
	origin

	name string
	at   hcl.Range
	// writtenIn is the object that the key is written in. It is nil for an attribute of a type.
	writtenIn *value
	// isNull is set where it is written with the value null, which is a way to leave it unset.
	isNull bool
}

type keyPlace struct {
	option, file, name string
	start              hcl.Pos
}

// keyAt returns the key that is written at a place.
func (t *tracer) keyAt(name string, at hcl.Range, from origin, object *value) *writtenKey {
	place := keyPlace{from.option, at.Filename, name, at.Start}
	written := t.keysByPlace[place]
	if written == nil {
		written = &writtenKey{origin: from, name: name, at: at, writtenIn: object}
		written.written = written
		// JSON has no comments, so people write these two for readers and for editors.
		written.used = name == "//" || name == "$schema"
		t.keysByPlace[place] = written
		t.keys = append(t.keys, written)
	}
	// A folder can be both the user's own module, and installed by its absolute path.
	written.inPackage = written.inPackage && from.inPackage
	return written
}

// keyNames returns every name that is written as a key.
func (t *tracer) keyNames() map[string]bool {
	names := map[string]bool{}
	for _, written := range t.keys {
		names[written.name] = true
	}
	return names
}
