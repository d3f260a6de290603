package provider_test

import (
	"context"
	"encoding/json"
	"testing"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	framework "github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

// A cloud is a provider with one resource, which has both kinds of nested block. A real one takes many seconds to load.
type cloud struct{}

func (cloud) Metadata(_ context.Context, _ framework.MetadataRequest, resp *framework.MetadataResponse) {
	resp.TypeName = "cloud"
}
func (cloud) Schema(context.Context, framework.SchemaRequest, *framework.SchemaResponse)          {}
func (cloud) Configure(context.Context, framework.ConfigureRequest, *framework.ConfigureResponse) {}
func (cloud) DataSources(context.Context) []func() datasource.DataSource                          { return nil }
func (cloud) Resources(context.Context) []func() resource.Resource {
	return []func() resource.Resource{func() resource.Resource { return cloudServer{} }}
}

type cloudServer struct{}

func (cloudServer) Metadata(_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = "cloud_server"
}

func (cloudServer) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	arguments := map[string]schema.Attribute{
		"a": schema.StringAttribute{Optional: true}, "b": schema.StringAttribute{Optional: true},
	}
	resp.Schema.Blocks = map[string]schema.Block{
		"timeouts": schema.SingleNestedBlock{Attributes: arguments},
		"disk":     schema.ListNestedBlock{NestedObject: schema.NestedBlockObject{Attributes: arguments}},
	}
}

func (cloudServer) Create(_ context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	resp.State.Raw = req.Plan.Raw
}
func (cloudServer) Read(context.Context, resource.ReadRequest, *resource.ReadResponse)       {}
func (cloudServer) Update(context.Context, resource.UpdateRequest, *resource.UpdateResponse) {}
func (cloudServer) Delete(context.Context, resource.DeleteRequest, *resource.DeleteResponse) {}

// serveCloud runs that provider in this process, and has the workspace's engine use it.
func serveCloud(t *testing.T, w *acctest.Workspace) {
	t.Helper()
	address, started := w.Engine.Host()+"/hashicorp/cloud", make(chan *plugin.ReattachConfig, 1)
	go func() {
		// It returns no error in this mode, and ends with the test.
		_ = tf6server.Serve(address, providerserver.NewProtocol6(cloud{}), tf6server.WithDebug(t.Context(), started, nil),
			tf6server.WithGoPluginLogger(hclog.NewNullLogger()), tf6server.WithoutLogStderrOverride(),
			tf6server.WithLoggingSink(t))
	}()
	served := <-started
	setting, err := json.Marshal(map[string]map[string]any{address: {
		"Protocol": served.Protocol, "ProtocolVersion": served.ProtocolVersion, "Pid": served.Pid, "Test": true,
		"Addr": map[string]string{"Network": served.Addr.Network(), "String": served.Addr.String()},
	}})
	acctest.Must(t, err)
	w.Env["TF_REATTACH_PROVIDERS"] = string(setting)
}

// Validate sees every for_each as unknown, and takes only one timeouts block. At plan, the third instance's is unknown.
func TestPatchedBlocksAndDataSourcesShowInThePlan(t *testing.T) {
	t.Parallel()
	hosts := acctest.NewModuleHosts(t)
	hosts.Tag("acme/servers", "v1", acctest.Files{"main.tf": `
variable "sizes" { type = list(string) }
resource "cloud_server" "plain" {
  gone {}
}
resource "cloud_server" "dynamic" {
  dynamic "timeouts" {
    for_each = var.sizes
    content { b = "${timeouts.value}m" }
  }
  dynamic "disk" {
    for_each = toset(var.sizes)
    content {
      a = "old"
      b = disk.value
    }
  }
}
data "terraform_remote_state" "lookup" {
  backend = "local"
  config  = { path = "missing.tfstate" }
}
output "got" {
  value = join(" ", concat([data.terraform_remote_state.lookup.outputs.from], [
    for b in flatten([for s in [cloud_server.plain, cloud_server.dynamic, cloud_server.json] : [s.timeouts, s.disk]]) :
    join("/", compact([b.a, b.b]))
  ]))
}
`, "more.tf.json": `{"resource": {"cloud_server": {"json": {
  "dynamic": {"timeouts": {"for_each": "${var.sizes}", "content": {"b": "${timeouts.value}m"}}}
}}}}`})
	w := hosts.Serve(acctest.New(t, `
resource "terraform_data" "late" { input = ["2"] }
module "servers" {
  source = "git::https://git.example.com/acme/servers.git?ref=v1"
  count  = 3
  sizes  = [[], ["1"], terraform_data.late.output][count.index]
}
data "guard_patch" "servers" {
  targets = ["module.servers"]
  blocks  = { timeouts = { a = "1h" }, disk = { a = "new" } }
  remove  = ["gone"]
}
data "guard_patch" "lookup" {
  targets = ["module.servers.data.terraform_remote_state.lookup"]
  set     = { config = { path = "other.tfstate" } }
}
output "got" { value = module.servers[*].got }
`))
	serveCloud(t, w)
	w.Write("other.tfstate", `{"version": 4, "terraform_version": "1.5.0", "serial": 1, "lineage": "a",
		"outputs": {"from": {"value": "other", "type": "string"}}}`)
	w.Init().OK()
	w.Guard("patch").OK()
	w.Apply().OK().Shows(`+ a = "1h"`)
	w.WantOutput("got", `["other 1h new 1h new 1h new", "other 1h new 1h/1m new/1 1h/1m new", "other 1h new 1h/2m new/2 1h/2m new"]`)
	w.Plan().NoChanges()
	w.Destroy().OK()
}
