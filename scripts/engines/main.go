// Command engines prints the manual's table of the features that some releases of Terraform and OpenTofu lack.
package main

import (
	"fmt"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/engines"
)

func main() { fmt.Print("\n", engines.Table()) }
