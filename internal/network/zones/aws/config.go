package aws

import "time"

// Config is the provider's aws block. Anything may be empty. The settings mean what they mean in the AWS provider.
type Config struct {
	Profile                                   string
	SharedConfigFiles, SharedCredentialsFiles []string
	AccessKey, SecretKey, Token               string
	// WebIdentity replaces all other sources of credentials.
	WebIdentity *WebIdentity
	// Roles are assumed in order, each with the credentials of the one before.
	Roles                                  []Role
	AllowedAccountIDs, ForbiddenAccountIDs []string

	// Endpoint replaces the URLs of EC2 and STS, and of no other service.
	Endpoint   string
	MaxRetries *int
	// Timeout bounds one lookup, with its credentials, retries and pages.
	Timeout time.Duration
}

// A Session has the settings that both ways of assuming a role share.
type Session struct {
	RoleARN, Name string
	Duration      time.Duration
	Policy        string
	PolicyARNs    []string
}

// A Role is an assume_role block.
type Role struct {
	Session

	ExternalID, SourceIdentity string
	Tags                       map[string]string
	TransitiveTagKeys          []string
}

// A WebIdentity is the assume_role_with_web_identity block.
type WebIdentity struct {
	Session

	Token, TokenFile string
}
