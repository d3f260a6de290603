resource "terraform_data" "delay" {}

resource "terraform_data" "nodes" {
  depends_on = [var.guard_after_ee1861e692]

  input = { "size" : 2 }
  lifecycle {
    prevent_destroy = true
    ignore_changes  = [triggers_replace]
  }
}

# Edited by guard patch. Run guard patch -diff to see how, or guard patch -undo to restore it.
