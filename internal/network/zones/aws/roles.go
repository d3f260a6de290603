package aws

import (
	"bytes"
	"cmp"
	"errors"
	"maps"
	"os"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials/stscreds"
	"github.com/aws/aws-sdk-go-v2/service/sts"
	"github.com/aws/aws-sdk-go-v2/service/sts/types"
)

const defaultSessionName = "terraform-provider-guard"

func (r Role) provider(client *sts.Client) aws.CredentialsProvider {
	return stscreds.NewAssumeRoleProvider(client, r.RoleARN, func(options *stscreds.AssumeRoleOptions) {
		options.RoleSessionName = cmp.Or(r.Name, defaultSessionName)
		options.Duration, options.Policy, options.PolicyARNs = r.Duration, optional(r.Policy), r.policies()
		options.ExternalID, options.SourceIdentity = optional(r.ExternalID), optional(r.SourceIdentity)
		options.TransitiveTagKeys = r.TransitiveTagKeys
		for _, key := range slices.Sorted(maps.Keys(r.Tags)) {
			options.Tags = append(options.Tags, types.Tag{Key: &key, Value: aws.String(r.Tags[key])})
		}
	})
}

func (w WebIdentity) provider(client *sts.Client) aws.CredentialsProvider {
	role := cmp.Or(w.RoleARN, os.Getenv("AWS_ROLE_ARN"))
	return stscreds.NewWebIdentityRoleProvider(client, role, w, func(options *stscreds.WebIdentityRoleOptions) {
		options.RoleSessionName = cmp.Or(w.Name, os.Getenv("AWS_ROLE_SESSION_NAME"), defaultSessionName)
		options.Duration, options.Policy, options.PolicyARNs = w.Duration, optional(w.Policy), w.policies()
	})
}

var errNoToken = errors.New("reading the web identity token")

// GetIdentityToken returns the token for the SDK, without the line end or byte order mark that an editor may add.
func (w WebIdentity) GetIdentityToken() ([]byte, error) {
	token := []byte(w.Token)
	if w.Token == "" {
		// An unreadable file has the same remedy as an empty one.
		token, _ = os.ReadFile(expandPath(cmp.Or(w.TokenFile, os.Getenv("AWS_WEB_IDENTITY_TOKEN_FILE"))))
	}
	if token = bytes.Trim(token, "\ufeff \t\r\n"); len(token) == 0 {
		return nil, errNoToken
	}
	return token, nil
}

func (s Session) policies() (policies []types.PolicyDescriptorType) {
	for _, arn := range s.PolicyARNs {
		policies = append(policies, types.PolicyDescriptorType{Arn: &arn})
	}
	return policies
}

func optional(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}
