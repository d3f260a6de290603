data "guard_patch" "outputs" {
  targets = ["module.eks"]
  diff    = file("${path.module}/eks.patch")
}
