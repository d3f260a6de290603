module "group" {
  source = "./group"

  guard_after_ee1861e692 = var.guard_after_ee1861e692
}

# Edited by guard patch. Run guard patch -diff to see how, or guard patch -undo to restore it.
