data "guard_patch" "nodes" {
  targets = ["module.eks.*aws_launch_template.this"]
  blocks  = { metadata_options = { http_put_response_hop_limit = 2 } }
  remove  = ["elastic_gpu_specifications"]
}
