package moves_test

import (
	"strings"
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/change/moves"
)

// object takes an address, and then values as NAME=VALUE, what the provider will decide as NAME?, an argument that is
// set to an unknown as NAME!, and references to IDs as NAME>ADDRESS.
func object(text string) *moves.Object {
	words := strings.Fields(text)
	found := &moves.Object{Address: addrs.Parse(words[0]), Values: map[string]string{}, Configured: map[string]bool{}, FromState: true}
	for _, word := range words[1:] {
		if name, value, isValue := strings.Cut(word, "="); isValue {
			found.Values[name], found.Configured[name] = value, true
			continue
		}
		name, target, refers := strings.Cut(strings.TrimRight(word, "?!"), ">")
		found.Configured[name] = !strings.HasSuffix(word, "?")
		if found.Unknown = append(found.Unknown, name); refers {
			found.References = append(found.References, moves.Reference{Argument: name, To: addrs.Parse(target), Attribute: "id"})
		}
	}
	found.Configuration = found.Values["provider"]
	delete(found.Values, "provider")
	return found
}

func TestWhichObjectsAreOne(t *testing.T) {
	t.Parallel()
	for name, row := range map[string]struct {
		old, added []string
		// want is the address of what the first old object is paired with.
		want string
	}{
		"what is unknown is left out": {[]string{"t_x.a n=1 id=7 off=false"}, []string{"t_x.b n=1 id?"}, "t_x.b"},
		"a value that is gone":        {[]string{"t_x.a n=1 m=2"}, []string{"t_x.b n=1"}, ""},
		"another type":                {[]string{"t_x.a n=1"}, []string{"t_y.b n=1"}, ""},
		"another provider block":      {[]string{"t_x.a n=1 provider=east"}, []string{"t_x.b n=1 provider=west"}, ""},
		"the one that is known best":  {[]string{"t_x.a n=1 m=2"}, []string{"t_x.b n=1 m?", "t_x.c n=1 m=2"}, "t_x.c"},
		"a unique name":               {[]string{"aws_iam_role.a name=r path=a"}, []string{"aws_iam_role.b name=r path=b"}, "aws_iam_role.b"},
		"a name that can repeat":      {[]string{"t_x.a name=r path=a"}, []string{"t_x.b name=r path=b"}, ""},
		"a name in another region":    {[]string{"aws_sqs_queue.a name=q region=a"}, []string{"aws_sqs_queue.b name=q region=b"}, ""},
		"a name in a new parent": {
			[]string{"aws_security_group.a name=g vpc_id=kept"},
			[]string{"aws_security_group.b name=g vpc_id>aws_vpc.new", "aws_vpc.new id?"}, "",
		},
		"named, in a parent that has changed": {
			[]string{"t_x.a name=n in=7", "t_y.a id=7 m=1"}, []string{"t_x.b name=n in>t_y.b", "t_y.b id? m=2"}, "t_x.b",
		},
		"unnamed, in a parent that has changed": {
			[]string{"t_x.a n=1 in=7", "t_y.a id=7 m=1"}, []string{"t_x.b n=1 in>t_y.b", "t_y.b id? m=2"}, "",
		},
		"a name, and another size":      {[]string{"t_disk.a name=d size=1"}, []string{"t_disk.b name=d size=2"}, "t_disk.b"},
		"a name in another zone":        {[]string{"t_disk.a name=d zone=a"}, []string{"t_disk.b name=d zone=b"}, ""},
		"a name that the provider made": {[]string{"t_x.a name=r n=1"}, []string{"t_x.b name? n=1"}, "t_x.b"},
		"a name that became unknown":    {[]string{"t_x.a name=r n=1"}, []string{"t_x.b name! n=1"}, ""},
		"nothing is configured":         {[]string{"t_x.a id=7"}, []string{"t_x.b id?"}, ""},
		"a sibling is configured": {
			[]string{"module.a.t_x.a id=7", "module.a.t_y.b n=1"}, []string{"module.b.t_x.a id?", "module.b.t_y.b n=1"}, "module.b.t_x.a",
		},
		"a sibling's name became unknown": {
			[]string{"module.a.t_x.a n=1", "module.a.t_y.b name=a"}, []string{"module.b.t_x.a n=1", "module.b.t_y.b name!"}, "",
		},
		"a sibling of the same name is another's": {
			[]string{"t_x.ann n=1", "t_y.ann name=ann"}, []string{"t_x.bob n=1", "t_y.bob name=bob"}, "",
		},
		"the siblings go elsewhere": {
			[]string{"module.a.t_x.a n=1", "module.a.t_y.b name=a"}, []string{"module.b.t_x.a n=1", "module.c.t_y.b name=a"}, "",
		},
		"the keys of another block are swapped": {
			[]string{`t_x.a["k"] n=1`, `aws_iam_role.r["k"] name=ann`}, []string{`t_x.b["k"] n=1`, `aws_iam_role.s["l"] name=ann`}, "",
		},
		"another key":          {[]string{`t_x.a["ann"] n=1`}, []string{`t_x.a["bob"] n=1`}, ""},
		"an index for a key":   {[]string{`t_x.a[0] n=1`}, []string{`t_x.a["k"] n=1`}, `t_x.a["k"]`},
		"data, with no name":   {[]string{"t_disk.a size=1"}, []string{"t_disk.b size=1"}, ""},
		"a name that two have": {[]string{"t_disk.a name=d size=1", "t_disk.c name=d size=2"}, []string{"t_disk.b name=d size=1"}, ""},
		"data, with a named sibling further out": {
			[]string{"module.a.module.d.t_disk.a size=1", "module.a.t_y.b name=a"},
			[]string{"module.b.module.d.t_disk.a size=1", "module.b.t_y.b name=a"}, "module.b.module.d.t_disk.a",
		},
		"told apart by a reference": {
			[]string{"t_x.a in=7", "t_x.b in=8", "t_y.a id=7 m=1", "t_y.b id=8 m=2"},
			[]string{"t_x.c in>t_y.d", "t_x.d in>t_y.c", "t_y.c id? m=1", "t_y.d id? m=2"}, "t_x.d",
		},
	} {
		var change moves.Change
		for _, text := range row.old {
			change.Destroyed = append(change.Destroyed, object(text))
		}
		for _, text := range row.added {
			change.Created = append(change.Created, object(text))
		}
		got := ""
		if doubt := moves.Find(change).Doubts[change.Destroyed[0]]; doubt.IsCertain {
			got = doubt.Equal.Address.String()
		}
		if got != row.want {
			t.Errorf("%s: got %q, want %q", name, got, row.want)
		}
	}
}
