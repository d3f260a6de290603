module "pair" {
  source = "./pair"
  x      = terraform_data.a.id
}

module "plain" {
  source = "./pair"
}

module "held" {
  source     = "./pair"
  depends_on = [terraform_data.b]
}

module "counted" {
  source = "./pair"
  count  = length([terraform_data.a.id, 1])
}

module "keyed" {
  source   = "./pair"
  for_each = { k = terraform_data.b.id }
}

module "held_by_output" {
  source     = "./pair"
  depends_on = [module.plain.first]
}

module "held_by_module" {
  source     = "./pair"
  depends_on = [module.plain]
}

module "outer" {
  source = "./outer"
  x      = terraform_data.b.id
}

resource "terraform_data" "by_output" {
  input = module.pair.first
}

resource "terraform_data" "by_constant_output" {
  input = module.held.constant
}

resource "terraform_data" "by_output_depends_on" {
  input = module.pair.ordered
}

resource "terraform_data" "by_output_condition" {
  input = module.pair.checked
}

resource "terraform_data" "by_whole_module" {
  input = module.plain
}

resource "terraform_data" "by_bracketed_output" {
  input = module.plain["first"]
}

resource "terraform_data" "by_instance_output" {
  input = [module.counted[0].first, module.keyed["k"].first]
}

resource "terraform_data" "by_module_splat" {
  input = module.counted[*].first
}

resource "terraform_data" "by_module_instance" {
  input = module.keyed["k"]
}

resource "terraform_data" "by_depends_on_module" {
  depends_on = [module.outer]
}

resource "terraform_data" "by_nested_output" {
  input = module.outer.first
}
