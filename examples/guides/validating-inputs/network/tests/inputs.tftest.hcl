provider "guard" {
  mode = "warn"
}

variables {
  region   = "us-east-1"
  vpc_cidr = "10.0.0.0/16"
  subnets  = ["10.0.0.0/24", "10.0.1.0/24"]
}

run "accepts_a_new_vpc" {
  command = plan

  assert {
    condition     = guard_check.inputs.passed
    error_message = "Good inputs must pass."
  }
}

run "refuses_two_vpcs" {
  command = plan

  variables {
    vpc_id = "vpc-0abc"
  }

  assert {
    condition     = startswith(one(guard_check.inputs.failures), "vpc: Set exactly one of")
    error_message = "A VPC's ID and a CIDR together must be refused."
  }
}
