package audit

import "testing"

func TestAFileForEachInstance(t *testing.T) {
	t.Parallel()
	config := func(blocks ...string) files {
		return with(with(root(blocks...), "a.yaml", "key: k\n<error>max_sise: 1\n"), "b.yaml", "<error>kee: k\n")
	}
	const byKey, keys = `yamldecode(file("${path.module}/${each.key}.yaml"))`, `for_each = toset(["a", "b", "gone"])`
	expectEach(t, map[string]files{
		"each.key": config(call("one", byKey, keys)),
		"each.value": config(call("one", "yamldecode(file(each.value.path))",
			`for_each = { x = { path = "a.yaml" }, y = { path = "b.yaml" } }`)),
		"a choice of files": config(call("one", `yamldecode(x.y.z ? file("a.yaml") : file("b.yaml"))`)),
		"unknown keys":      with(root(call("one", byKey, "for_each = x.y.z")), "a.yaml", "max_sise: 1\n"),
		"also used as text": with(root(call("one", byKey, keys),
			"resource \"x\" \"y\" {\n"+keys+"\ntext = file(\"${each.key}.yaml\")\n}"), "a.yaml", "max_sise: 1\n"),
	})
}

func TestTheVariablesOfACallThatIsNotEnabledNeedNotSuitIt(t *testing.T) {
	t.Parallel()
	const text = "variable \"text\" {\n  default = \"off\"\n}"
	expectEach(t, map[string]files{
		"off": root(text, call("number", "var.text", "lifecycle { enabled = false }")),
		"on":  root(text, call("number", "<error invalid-value>var.text", "lifecycle { enabled = true }")),
	})
}

func TestAPathThatIsNoFolder(t *testing.T) {
	t.Parallel()
	dir := write(t, root())
	for path, want := range map[string]string{"/gone": "There is no folder", "/main.tf": "is not a folder"} {
		wantText(t, Folders([]string{dir + path}, false, Request{}).Roots[0].Diagnostics, want)
	}
}
