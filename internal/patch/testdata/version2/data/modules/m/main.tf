terraform {
  required_version = ">= 1.6"

  required_providers {
    t = { version = ">= 2" }
  }
}

resource "t" "x" {

  dynamic "a" {
    for_each = [for given in [var.a] : [given, { guard_patch = null }][length(given) > 0 ? 0 : 1]][0]

    content {
      s = a.key == "guard_patch" ? null : a.value

      dynamic "b" {
        for_each = [for given in [a.key == "guard_patch" ? [] : [null]] : [given, { guard_patch = null }][length(given) > 0 ? 0 : 1]][0]
        iterator = guard_block
        content {
          s = guard_block.key == "guard_patch" ? null : a.key

          n = 1
        }
      }
    }
  }

  dynamic "c" {
    for_each = var.a
    content {
      n = 2
    }
  }

  dynamic "c" {
    for_each = var.c
    content {
      n = 2
    }
  }

  dynamic "c" {
    for_each = length(var.a) + length(var.c) > 0 ? [] : [null]
    content {
      n = 2
    }
  }
}

data "t" "d" {
  a {
    b {
      n = 1
    }
  }

  c {
    n = 2
  }
}

# Edited by guard patch. Run guard patch -diff to see how, or guard patch -undo to restore it.
