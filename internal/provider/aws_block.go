package provider

import (
	"errors"
	"net/url"

	"github.com/hashicorp/terraform-plugin-framework-validators/listvalidator"
	"github.com/hashicorp/terraform-plugin-framework/provider/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/network/zones"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/network/zones/aws"
)

// awsBlock is a list of at most one. A single block would arrive as present from a dynamic block whose for_each is unknown.
func awsBlock() schema.Block {
	return schema.ListNestedBlock{
		MarkdownDescription: "Its presence, even empty, makes `guard_availability_zones` ask EC2 and not the embedded catalogue. " +
			"Credentials come from AWS's standard chain, and not from the AWS provider. While any of it is unknown, the lookups wait for apply. There can be one such block.",
		Validators:   []validator.List{listvalidator.SizeAtMost(1)},
		NestedObject: awsArguments(),
	}
}

func awsArguments() schema.NestedBlockObject {
	return schema.NestedBlockObject{
		Attributes: map[string]schema.Attribute{
			"profile": schema.StringAttribute{MarkdownDescription: "A profile of the shared AWS configuration.", Optional: true},
			"endpoint": schema.StringAttribute{
				MarkdownDescription: "A URL to call in place of both EC2 and STS, such as an emulator's. For EC2 alone, set `AWS_ENDPOINT_URL_EC2`.",
				Optional:            true,
				Validators:          []validator.String{stringRule(checkEndpoint)},
			},
		},
		Blocks: map[string]schema.Block{
			"assume_role": schema.SingleNestedBlock{
				MarkdownDescription: "A role to assume for the lookups.",
				Attributes: map[string]schema.Attribute{
					"role_arn":     schema.StringAttribute{MarkdownDescription: "The role's ARN. Without it no role is assumed.", Optional: true},
					"external_id":  schema.StringAttribute{MarkdownDescription: "The external ID that the role's trust policy asks for.", Optional: true},
					"session_name": schema.StringAttribute{MarkdownDescription: "The session's name. The default is `terraform-provider-guard`.", Optional: true},
				},
			},
		},
	}
}

func checkEndpoint(endpoint string) error {
	parsed, err := url.Parse(endpoint)
	if endpoint != "" && (err != nil || parsed.Scheme != "http" && parsed.Scheme != "https" || parsed.Hostname() == "") {
		return errors.New("must be a URL that begins with http:// or https://")
	}
	return nil
}

// liveLookup reads the aws block. An unknown one must not pass for an absent one, which means the catalogue.
func liveLookup(blocks tftypes.Value) zones.Value[zones.Lookup] {
	switch {
	case len(elementsOf(blocks)) == 0:
		return zones.Value[zones.Lookup]{Unknown: !blocks.IsKnown()}
	case !blocks.IsFullyKnown():
		return zones.Known[zones.Lookup](nil)
	}
	arguments := attributesOf(elementsOf(blocks)[0])
	config := aws.Config{Profile: rawAs[string](arguments["profile"]), Endpoint: rawAs[string](arguments["endpoint"])}
	if role := attributesOf(arguments["assume_role"]); role != nil {
		config.RoleARN, config.ExternalID, config.SessionName = rawAs[string](role["role_arn"]), rawAs[string](role["external_id"]), rawAs[string](role["session_name"])
	}
	return zones.Known[zones.Lookup](aws.New(config))
}
