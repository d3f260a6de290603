package acctest

// RunDemo runs the copy of examples/demo that is in the workspace, with the command at a path, and demands its outcomes.
func (w *Workspace) RunDemo(guard string) {
	w.t.Helper()
	w.Exec("bash", "run.sh", w.Engine.Path, guard).ShowsDemo()
}

// ShowsDemo demands the output of the demo.
func (r Result) ShowsDemo() {
	r.t.Helper()
	r.InOrder("terraform_data.cni: Creation complete", `terraform_data.nodes["web"]: Creation complete`)
	r.OK().InOrder(
		"Error: This patch is not applied", "Applied 1 guard_patch block",
		`"max_sise"`, "typo.tfvars line 2", `"max_size"`,
		"Error: 3 NAT gateways do not fit in 2 zones",
		`Error: "use1-az7" is not an availability zone`, "module.vpc.module.subnets.guard_availability_zones.this",
		"nat_gateway[0]: Creation complete", "node_group", `bastion_zone = "use1-az2"`,
		"1 to replace", `terraform_data.subnet["use1-az2"] is replaced`, "main.tf line 5",
	).Hides("undecided")
}
