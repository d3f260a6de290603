package provider

import (
	"context"
	"slices"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/network/zones"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/network/zones/aws"
)

// The aws block is converted only when all of it is known, so its models have plain Go types.
type awsModel struct {
	Profile                string             `tfsdk:"profile"`
	SharedConfigFiles      []string           `tfsdk:"shared_config_files"`
	SharedCredentialsFiles []string           `tfsdk:"shared_credentials_files"`
	AccessKey              string             `tfsdk:"access_key"`
	SecretKey              string             `tfsdk:"secret_key"`
	Token                  string             `tfsdk:"token"`
	AllowedAccountIDs      []string           `tfsdk:"allowed_account_ids"`
	ForbiddenAccountIDs    []string           `tfsdk:"forbidden_account_ids"`
	Endpoint               string             `tfsdk:"endpoint"`
	MaxRetries             *int               `tfsdk:"max_retries"`
	Timeout                string             `tfsdk:"timeout"`
	Roles                  []roleModel        `tfsdk:"assume_role"`
	WebIdentity            []webIdentityModel `tfsdk:"assume_role_with_web_identity"`
}

type sessionModel struct {
	RoleARN     string   `tfsdk:"role_arn"`
	SessionName string   `tfsdk:"session_name"`
	Duration    string   `tfsdk:"duration"`
	Policy      string   `tfsdk:"policy"`
	PolicyARNs  []string `tfsdk:"policy_arns"`
}

type roleModel struct {
	sessionModel

	ExternalID        string            `tfsdk:"external_id"`
	SourceIdentity    string            `tfsdk:"source_identity"`
	Tags              map[string]string `tfsdk:"tags"`
	TransitiveTagKeys []string          `tfsdk:"transitive_tag_keys"`
}

type webIdentityModel struct {
	sessionModel

	Token     string `tfsdk:"web_identity_token"`
	TokenFile string `tfsdk:"web_identity_token_file"`
}

// liveLookup converts the aws block. An unknown block is not the same as an absent one, which selects the catalog.
func liveLookup(ctx context.Context, blocks types.List, diags *diag.Diagnostics) zones.Value[zones.Lookup] {
	if len(blocks.Elements()) == 0 {
		return zones.Value[zones.Lookup]{Unknown: blocks.IsUnknown()}
	}
	if !toRaw(ctx, blocks).IsFullyKnown() {
		return zones.Known[zones.Lookup](nil)
	}
	var models []awsModel
	const nullAsEmpty = true
	if diags.Append(blocks.ElementsAs(ctx, &models, nullAsEmpty)...); diags.HasError() {
		return zones.Known[zones.Lookup](nil)
	}
	return zones.Known[zones.Lookup](aws.New(models[0].config()))
}

func (m awsModel) config() aws.Config {
	timeout, _ := time.ParseDuration(m.Timeout) // It is valid, or unset.
	config := aws.Config{
		Profile: m.Profile, SharedConfigFiles: m.SharedConfigFiles, SharedCredentialsFiles: m.SharedCredentialsFiles,
		AccessKey: m.AccessKey, SecretKey: m.SecretKey, Token: m.Token,
		AllowedAccountIDs: m.AllowedAccountIDs, ForbiddenAccountIDs: m.ForbiddenAccountIDs,
		Endpoint: m.Endpoint, MaxRetries: m.MaxRetries, Timeout: timeout,
	}
	for _, role := range m.Roles {
		config.Roles = append(config.Roles, aws.Role{
			Session: role.session(), ExternalID: role.ExternalID, SourceIdentity: role.SourceIdentity,
			Tags: role.Tags, TransitiveTagKeys: withoutEmpty(role.TransitiveTagKeys),
		})
	}
	for _, identity := range m.WebIdentity {
		config.WebIdentity = &aws.WebIdentity{Session: identity.session(), Token: identity.Token, TokenFile: identity.TokenFile}
	}
	return config
}

func (m sessionModel) session() aws.Session {
	duration, _ := time.ParseDuration(m.Duration) // It is valid, or unset.
	return aws.Session{RoleARN: m.RoleARN, Name: m.SessionName, Duration: duration, Policy: m.Policy, PolicyARNs: withoutEmpty(m.PolicyARNs)}
}

func withoutEmpty(texts []string) []string {
	return slices.DeleteFunc(texts, func(text string) bool { return text == "" })
}
