resource "terraform_data" "cluster" {}

# Unknown until the cluster exists, so a data source that uses it is read at apply.
output "cluster_name" {
  # Result: "web"
  value = provider::guard::defer("web", terraform_data.cluster.id)
}
