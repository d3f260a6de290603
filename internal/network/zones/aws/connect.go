package aws

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/credentials/stscreds"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/sts"
	"github.com/aws/smithy-go/logging"
)

// A client is the two calls that guard makes. An *ec2.Client in an interface,
// or in a field of what is in one, could make the linker keep all its hundreds of operations.
type client struct {
	zones     func(context.Context, *ec2.DescribeAvailabilityZonesInput, ...func(*ec2.Options)) (*ec2.DescribeAvailabilityZonesOutput, error)
	offerings func(context.Context, *ec2.DescribeInstanceTypeOfferingsInput, ...func(*ec2.Options)) (*ec2.DescribeInstanceTypeOfferingsOutput, error)
}

// The steps before a call, which have remedies of their own.
var (
	errConfig       = errors.New("loading the configuration")
	errCredentials  = errors.New("finding credentials")
	errAccount      = errors.New("finding the account")
	errWrongAccount = errors.New("the account is not allowed")
)

// A roleError is a failure to assume the role of a block.
type roleError struct{ block string }

func (e roleError) Error() string { return "assuming the role of " + e.block }

func connect(ctx context.Context, settings Config, region string) (client, error) {
	loaded, err := config.LoadDefaultConfig(ctx, config.WithRegion(region), config.WithLogger(logging.Nop{}), settings.loadOptions)
	if err != nil {
		return client{}, errors.Join(errConfig, err)
	}
	newSTS := func() *sts.Client { return sts.NewFromConfig(loaded, settings.stsOptions) }
	use := func(provider aws.CredentialsProvider) error {
		loaded.Credentials = aws.NewCredentialsCache(provider)
		_, err := loaded.Credentials.Retrieve(ctx)
		return err
	}

	if settings.WebIdentity != nil {
		if err := use(settings.WebIdentity.provider(newSTS())); err != nil {
			return client{}, errors.Join(roleError{"assume_role_with_web_identity"}, err)
		}
	} else if _, err := loaded.Credentials.Retrieve(ctx); err != nil {
		return client{}, errors.Join(errCredentials, err)
	}
	for i, role := range settings.Roles {
		if role.RoleARN == "" {
			continue
		}
		if err := use(role.provider(newSTS())); err != nil {
			return client{}, errors.Join(roleError{fmt.Sprintf("assume_role[%d]", i)}, err)
		}
	}
	if err := settings.checkAccount(ctx, newSTS()); err != nil {
		return client{}, err
	}

	service := ec2.NewFromConfig(loaded, func(options *ec2.Options) {
		options.BaseEndpoint = cmp.Or(optional(settings.Endpoint), options.BaseEndpoint)
		retryThrottling(&options.Retryer, &options.RetryMaxAttempts)
	})
	return client{zones: service.DescribeAvailabilityZones, offerings: service.DescribeInstanceTypeOfferings}, nil
}

func (c Config) loadOptions(options *config.LoadOptions) error {
	options.SharedConfigProfile = c.Profile
	options.SharedConfigFiles = expandPaths(c.SharedConfigFiles)
	options.SharedCredentialsFiles = expandPaths(c.SharedCredentialsFiles)
	if c.MaxRetries != nil {
		options.RetryMaxAttempts = *c.MaxRetries + 1
	}
	switch {
	case c.WebIdentity != nil:
		options.Credentials = aws.AnonymousCredentials{}
	case c.AccessKey != "" || c.SecretKey != "":
		options.Credentials = credentials.NewStaticCredentialsProvider(c.AccessKey, c.SecretKey, c.Token)
	}

	// The SDK's own setting for an endpoint would also send SSO and sign-in tokens there.
	// So it is set on each STS client, including those that the SDK makes for a profile's role.
	options.AssumeRoleCredentialOptions = func(role *stscreds.AssumeRoleOptions) {
		if client, ok := role.Client.(*sts.Client); ok {
			role.Client = sts.New(client.Options(), c.stsOptions)
		}
	}
	options.WebIdentityRoleCredentialOptions = func(role *stscreds.WebIdentityRoleOptions) {
		if client, ok := role.Client.(*sts.Client); ok {
			role.Client = sts.New(client.Options(), c.stsOptions)
		}
	}
	return nil
}

func (c Config) stsOptions(options *sts.Options) {
	options.BaseEndpoint = cmp.Or(optional(c.Endpoint), options.BaseEndpoint)
	retryThrottling(&options.Retryer, &options.RetryMaxAttempts)
}

func (c Config) checkAccount(ctx context.Context, client *sts.Client) error {
	if len(c.AllowedAccountIDs)+len(c.ForbiddenAccountIDs) == 0 {
		return nil
	}
	identity, err := client.GetCallerIdentity(ctx, &sts.GetCallerIdentityInput{})
	if err != nil {
		return errors.Join(errAccount, err)
	}
	account := aws.ToString(identity.Account)
	if account == "" || slices.Contains(c.ForbiddenAccountIDs, account) ||
		len(c.AllowedAccountIDs) > 0 && !slices.Contains(c.AllowedAccountIDs, account) {
		return errWrongAccount
	}
	return nil
}

// expandPaths returns nil for no paths, which makes the SDK use its default files.
func expandPaths(paths []string) (expanded []string) {
	for _, path := range paths {
		expanded = append(expanded, expandPath(path))
	}
	return expanded
}

// expandPath expands environment variables and a leading tilde, as the AWS provider does.
func expandPath(path string) string {
	path = os.ExpandEnv(path)
	if home, err := os.UserHomeDir(); err == nil && (strings.HasPrefix(path, "~/") || strings.HasPrefix(path, `~\`)) {
		return home + path[1:]
	}
	return path
}
