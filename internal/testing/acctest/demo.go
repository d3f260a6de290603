package acctest

// RunDemo runs the copy of examples/demo that is in the workspace, and demands its three outcomes.
func (w *Workspace) RunDemo() {
	w.t.Helper()
	w.Exec("bash", "run.sh", w.Engine.Path).ShowsDemo()
}

// ShowsDemo demands the output of the demo.
func (r Result) ShowsDemo() {
	r.t.Helper()
	r.OK().InOrder(
		"Error: 3 NAT gateways do not fit in 2 zones",
		`Error: "use1-az7" is not an availability zone`, "module.vpc.module.subnets.guard_availability_zones.this",
		"nat_gateway[0]: Creation complete", "node_group", `bastion_zone = "use1-az2"`,
	)
}
