data "guard_patch" "portable" {
  targets  = ["module.legacy"]
  polyfill = true
}
