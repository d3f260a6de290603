package provider

import (
	"errors"
	"maps"
	"time"

	"github.com/hashicorp/terraform-plugin-framework-validators/int32validator"
	"github.com/hashicorp/terraform-plugin-framework-validators/listvalidator"
	"github.com/hashicorp/terraform-plugin-framework-validators/setvalidator"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/provider/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/probe"
)

// awsBlock is a list of at most one. A single block would arrive as present from a dynamic block whose for_each is unknown.
func awsBlock() schema.Block {
	return schema.ListNestedBlock{
		MarkdownDescription: "Makes `guard_availability_zones` ask EC2 instead of the built-in catalog, even if the block is empty. " +
			"Credentials come from these arguments, which mean what they do in the AWS provider, or else from AWS's standard chain. " +
			"While any argument is unknown, lookups are deferred to apply. At most one block is allowed.",
		Validators: []validator.List{listvalidator.SizeAtMost(1)},
		NestedObject: schema.NestedBlockObject{
			Attributes: awsArguments(),
			Blocks:     map[string]schema.Block{"assume_role": assumeRoleBlock(), "assume_role_with_web_identity": webIdentityBlock()},
		},
	}
}

func awsArguments() map[string]schema.Attribute {
	files := func(description string) schema.Attribute {
		return schema.ListAttribute{MarkdownDescription: description, Optional: true, ElementType: types.StringType}
	}
	return map[string]schema.Attribute{
		"profile":             awsString("A profile of the shared AWS configuration."),
		"shared_config_files": files("Paths of shared config files, instead of `AWS_CONFIG_FILE` or `~/.aws/config`."),
		"shared_credentials_files": files("Paths of shared credentials files, " +
			"instead of `AWS_SHARED_CREDENTIALS_FILE` or `~/.aws/credentials`."),
		"access_key": awsSecret("An access key ID. It takes precedence over the profile and the environment.",
			stringvalidator.AlsoRequires(sibling("secret_key"))),
		"secret_key": awsSecret("The secret of `access_key`.", stringvalidator.AlsoRequires(sibling("access_key"))),
		"token":      awsSecret("The session token of `access_key`, for temporary credentials."),
		"allowed_account_ids": awsSet("The accounts that guard may look at. In any other, lookups fail.",
			setvalidator.ConflictsWith(sibling("forbidden_account_ids"))),
		"forbidden_account_ids": awsSet("The accounts in which lookups fail. Conflicts with `allowed_account_ids`."),
		"endpoint": awsString("A URL to call instead of EC2 and STS, such as an emulator's. No other service's calls go there. "+
			"For EC2 alone, set `AWS_ENDPOINT_URL_EC2`.", stringRule(checkEndpoint)),
		"max_retries": schema.Int32Attribute{
			MarkdownDescription: "How often to retry a call. " +
				"Defaults to what `AWS_MAX_ATTEMPTS` or the profile's `max_attempts` allows, " +
				"or else to 25 retries while AWS throttles and 2 for other temporary failures.",
			Optional:   true,
			Validators: []validator.Int32{int32validator.Between(0, 1000)},
		},
		"timeout": awsString("The time limit of one lookup, including credentials and retries. Defaults to `30s`.",
			stringRule(func(text string) error {
				_, err := parsePeriod(text)
				return err
			})),
	}
}

func assumeRoleBlock() schema.Block {
	return sessionBlock("A role to assume. Several blocks form a chain, and are assumed in order.", map[string]schema.Attribute{
		"role_arn":            awsString("The role's ARN. Without it, the block is ignored."),
		"session_name":        awsString("The session's name. Defaults to `terraform-provider-guard`."),
		"external_id":         awsString("The external ID that the role's trust policy requires."),
		"source_identity":     awsString("The source identity to record for the session."),
		"tags":                schema.MapAttribute{MarkdownDescription: "Session tags.", Optional: true, ElementType: types.StringType},
		"transitive_tag_keys": awsSet("The keys of the session tags that later roles in the chain inherit."),
	})
}

func webIdentityBlock() schema.Block {
	const description = "A role to assume with an OpenID Connect token, before any `assume_role`. At most one block is allowed."
	return sessionBlock(description, map[string]schema.Attribute{
		"role_arn":     awsString("The role's ARN. Defaults to `AWS_ROLE_ARN`."),
		"session_name": awsString("The session's name. Defaults to `AWS_ROLE_SESSION_NAME`, or else to `terraform-provider-guard`."),
		"web_identity_token": awsSecret("The token. Conflicts with `web_identity_token_file`.",
			stringvalidator.ConflictsWith(sibling("web_identity_token_file"))),
		"web_identity_token_file": awsString("The path of a file with the token. Defaults to `AWS_WEB_IDENTITY_TOKEN_FILE`."),
	}, listvalidator.SizeAtMost(1))
}

// sessionBlock adds the arguments that both ways of assuming a role share.
func sessionBlock(description string, attributes map[string]schema.Attribute, validators ...validator.List) schema.Block {
	maps.Copy(attributes, map[string]schema.Attribute{
		"duration":    awsString("The session's length, from `15m` to `12h`.", stringRule(checkSessionDuration)),
		"policy":      awsString("An IAM policy, as JSON, that restricts the session further."),
		"policy_arns": awsSet("The ARNs of IAM policies that restrict the session further."),
	})
	return schema.ListNestedBlock{
		MarkdownDescription: description,
		Validators:          validators,
		NestedObject:        schema.NestedBlockObject{Attributes: attributes},
	}
}

func awsString(description string, validators ...validator.String) schema.Attribute {
	return schema.StringAttribute{MarkdownDescription: description, Optional: true, Validators: validators}
}

func awsSecret(description string, validators ...validator.String) schema.Attribute {
	return schema.StringAttribute{MarkdownDescription: description, Optional: true, Sensitive: true, Validators: validators}
}

func awsSet(description string, validators ...validator.Set) schema.Attribute {
	return schema.SetAttribute{MarkdownDescription: description, Optional: true, ElementType: types.StringType, Validators: validators}
}

func sibling(name string) path.Expression { return path.MatchRelative().AtParent().AtName(name) }

// checkEndpoint accepts a placeholder's port, such as 0, because a configuration may never use its endpoint.
func checkEndpoint(endpoint string) error {
	if _, err := probe.ParseURL(endpoint); endpoint != "" && !errors.Is(err, probe.ErrPort) {
		return err
	}
	return nil
}

func checkSessionDuration(text string) error {
	if duration, _ := time.ParseDuration(text); duration < 15*time.Minute || duration > 12*time.Hour {
		return errors.New(`must be a duration from "15m" to "12h"`)
	}
	return nil
}
