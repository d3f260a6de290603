provider "google" {
  project                 = "one"
  region                  = "us-central1"
  access_token            = "testing"
  compute_custom_endpoint = "http://127.0.0.1:1/compute/v1/"
}

resource "google_compute_disk" "wrong" {
  name = "wrong"
  zone = "europe-west1-a" # want unknown-zone
}

resource "google_compute_disk" "outside_the_default_region" {
  name = "right"
  zone = "europe-west1-b"
}

resource "google_compute_region_disk" "wrong" {
  name          = "wrong"
  region        = "europe-west1"
  replica_zones = ["europe-west1-b", "europe-west10-a"] # want unknown-zone
}

resource "google_container_cluster" "zonal" {
  name     = "zonal"
  location = "us-east1-a" # want unknown-zone
}

resource "google_container_cluster" "regional" {
  for_each       = toset(["us-east1", "us-east1-c"])
  name           = "regional"
  location       = each.key
  node_locations = ["us-east1-b", "us-west1-b"] # want unknown-zone unknown-zone
}

resource "google_compute_network" "this" {
  for_each                = toset(["a", "b"])
  name                    = each.key
  auto_create_subnetworks = false
}

resource "google_compute_subnetwork" "this" {
  for_each      = google_compute_network.this
  name          = each.key
  network       = each.value.id
  ip_cidr_range = "10.0.0.0/16"
  secondary_ip_range {
    range_name    = "pods"
    ip_cidr_range = "10.4.0.0/14"
  }
}

resource "google_compute_subnetwork" "overlap" {
  for_each = {
    by_link = [google_compute_network.this["a"].self_link, "10.0.1.0/24"]
    by_name = [google_compute_network.this["a"].name, "10.5.0.0/24"]
    by_path = ["projects/one/global/networks/b", "10.0.1.0/24"]
  }
  name          = replace(each.key, "_", "-")
  region        = "europe-west1"
  network       = each.value[0]
  ip_cidr_range = each.value[1] # want cidr-overlap cidr-overlap cidr-overlap
}

resource "google_compute_subnetwork" "same_name_in_another_project" {
  project       = "two"
  name          = "other"
  network       = "a"
  ip_cidr_range = "10.0.0.0/16"
}

resource "google_compute_subnetwork" "wrong" {
  name          = "wrong"
  network       = google_compute_network.this["b"].id
  ip_cidr_range = "10.1.0.0/30" # want cidr-size
  secondary_ip_range {
    range_name    = "pods"
    ip_cidr_range = "10.4.0.0/20" # want cidr-overlap
  }
}

resource "google_compute_subnetwork" "addressed" {
  name          = "addressed"
  network       = "addressed"
  ip_cidr_range = "10.50.0.0/24"
}

resource "google_compute_address" "fixed" {
  for_each     = { right = "10.50.0.9", wrong = "10.51.0.9" }
  name         = each.key
  address_type = "INTERNAL"
  subnetwork   = google_compute_subnetwork.addressed.self_link
  address      = each.value # want cidr-outside
}

resource "google_compute_network" "again" {
  for_each = toset(["three", "four"])
  project  = each.key
  name     = "a"
}

resource "google_compute_router" "in_the_default_region" {
  count   = 2
  name    = "twice" # want duplicate-name
  network = "a"
}

resource "google_project_iam_binding" "viewers" {
  project = "one"
  role    = "roles/viewer"
  members = ["user:a@example.com"]
}

resource "google_project_iam_member" "undone" {
  project = "one" # want two-owners
  role    = "roles/viewer"
  member  = "user:b@example.com"
}

resource "google_project_iam_member" "harmless" {
  for_each = { "roles/viewer" = "user:a@example.com", "roles/browser" = "user:b@example.com" }
  project  = "one"
  role     = each.key
  member   = each.value
}

resource "google_project_iam_member" "conditional" {
  project = "one"
  role    = "roles/viewer"
  member  = "user:b@example.com"
  condition {
    title      = "always"
    expression = "true"
  }
}
