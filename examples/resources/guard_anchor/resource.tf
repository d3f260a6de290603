variable "health_url" {
  type = string
}

resource "terraform_data" "api" {}

resource "guard_anchor" "api_is_up" {
  value = { name = "web" }

  # Waits for the API, and again whenever that is replaced.
  triggers = { api = terraform_data.api.id }

  wait_for {
    http      = var.health_url
    successes = 3
    interval  = "500ms"
    timeout   = "10m"
  }
}

# The name is known at plan, yet this is created only once the API answers.
resource "terraform_data" "client" {
  input = guard_anchor.api_is_up.value.name
}
