package diag

// An Identity tells a finding of the audit from all others of its code, from one run to the next. It has nothing of the
// message and no line number, so a finding stays the same when it is reworded, or when an edit moves it down its file.
//
// A baseline stores a hash of these fields. A change in how a rule fills them is therefore a change of that format.
// They are never printed.
type Identity struct {
	// Rule says which check fails, where one code stands for several: the condition of one of a variable's validations,
	// or the name of the attribute that is dropped. It takes nothing from an input, which could be a secret.
	Rule string
	// Root is the folder of the root module. The audit sets it.
	Root string
	// Instance is the address of what fails, with its keys, as in aws_s3_bucket.logs["eu"]. A rule can leave it empty
	// where that is the diagnostic's Address.
	Instance string
	// Place has the names of the blocks, arguments and keys around the diagnostic's Range, from the outside in, as in
	// module.pool, groups, web. The audit sets it.
	Place []string
}

// Of returns the diagnostic with the rule and the instance of its Identity.
func (d Diagnostic) Of(rule, instance string) Diagnostic {
	d.Identity.Rule, d.Identity.Instance = rule, instance
	return d
}
