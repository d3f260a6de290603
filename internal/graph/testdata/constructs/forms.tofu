resource "terraform_data" "by_engine" {
input = terraform_data.b.id
}
