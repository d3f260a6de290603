# The configuration that state.json was applied from. Neither file may change: both stand for what users have.

terraform {
  required_providers {
    guard = { source = "terraformproviderguard/guard" }
  }
}

provider "guard" {
  mode       = "warn"
  aws_region = "us-east-1"
}

variable "port" {
  description = "A port that was open at the apply. No plan connects to it."
  default     = 47113
}

resource "guard_check" "bare" {}

resource "guard_check" "full" {
  assert {
    condition     = true
    error_message = "A rule."
  }
  assert {
    condition     = false
    error_message = "A warning."
    severity      = "warning"
  }
  errors   = { network = ["A failure."], subnets = [] }
  warnings = ["Another warning."]
  value    = { name = "web", ports = toset([80, 443]), none = null }
}

resource "guard_anchor" "bare" {}

resource "guard_anchor" "full" {
  value         = tolist(["subnet-a", "subnet-b"])
  triggers      = { rev = "7" }
  create_delay  = "1ms"
  destroy_delay = "2ms"

  wait_for {
    http      = "http://127.0.0.1:${var.port}/"
    status    = [200, 204]
    headers   = { Authorization = "Bearer token" }
    insecure  = true
    successes = 2
    interval  = "10ms"
    timeout   = "1m"
  }
  wait_for {
    tcp = "127.0.0.1:${var.port}"
  }
  wait_for {
    dns = "localhost"
  }
}

# It was made with prefer = ["use1-az6", "use1-az2"], so only the state holds its order.
resource "guard_availability_zones" "chosen" {
  size                = 3
  exclude             = ["use1-az1"]
  services            = ["eks"]
  include_local_zones = false
}

resource "guard_availability_zones" "given" {
  cloud     = "gcp"
  region    = "europe-west1"
  zones     = ["europe-west1-b", "europe-west1-x"]
  available = ["europe-west1-b", "europe-west1-c"]
  severity  = "warning"
}
