package moves_test

import (
	"strings"
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/moves"
)

// object takes an address, and then values as NAME=VALUE, unknowns as NAME?, and references to IDs as NAME>ADDRESS.
func object(text string) *moves.Object {
	words := strings.Fields(text)
	found := &moves.Object{Address: moves.Parse(words[0]), Values: map[string]string{}, FromState: true}
	for _, word := range words[1:] {
		if name, value, isValue := strings.Cut(word, "="); isValue {
			found.Values[name] = value
			continue
		}
		name, target, refers := strings.Cut(strings.TrimSuffix(word, "?"), ">")
		if found.Unknown = append(found.Unknown, name); refers {
			found.References = append(found.References, moves.Reference{Argument: name, To: moves.Parse(target), Attribute: "id"})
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
		"in a parent that has changed": {
			[]string{"t_x.a n=1 in=7", "t_y.a id=7 m=1"}, []string{"t_x.b n=1 in>t_y.b", "t_y.b id? m=2"}, "t_x.b",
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
		if doubt := moves.Find(change).Doubts[change.Destroyed[0]]; strings.Contains(doubt.Text, "is the same thing") {
			got = doubt.Equal.Address.String()
		}
		if got != row.want {
			t.Errorf("%s: got %q, want %q", name, got, row.want)
		}
	}
}
