package aws

import (
	"cmp"
	"context"
	"errors"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/config"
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
	errConfig      = errors.New("loading the configuration")
	errCredentials = errors.New("finding credentials")
	errRole        = errors.New("assuming the role")
)

func connect(ctx context.Context, settings Config, region string) (client, error) {
	loaded, err := config.LoadDefaultConfig(ctx,
		config.WithRegion(region),
		config.WithSharedConfigProfile(settings.Profile),
		config.WithBaseEndpoint(settings.Endpoint),
		config.WithLogger(logging.Nop{}),
	)
	if err != nil {
		return client{}, errors.Join(errConfig, err)
	}
	// The environment can switch the shared endpoint off, but not a client's own.
	endpoint := func(current *string) *string {
		if settings.Endpoint == "" {
			return current
		}
		return &settings.Endpoint
	}

	if _, err := loaded.Credentials.Retrieve(ctx); err != nil {
		return client{}, errors.Join(errCredentials, err)
	}
	if settings.RoleARN != "" {
		tokens := sts.NewFromConfig(loaded, func(options *sts.Options) { options.BaseEndpoint = endpoint(options.BaseEndpoint) })
		loaded.Credentials = aws.NewCredentialsCache(stscreds.NewAssumeRoleProvider(tokens, settings.RoleARN, func(options *stscreds.AssumeRoleOptions) {
			options.RoleSessionName = cmp.Or(settings.SessionName, "terraform-provider-guard")
			if settings.ExternalID != "" {
				options.ExternalID = &settings.ExternalID
			}
		}))
		if _, err := loaded.Credentials.Retrieve(ctx); err != nil {
			return client{}, errors.Join(errRole, err)
		}
	}

	service := ec2.NewFromConfig(loaded, func(options *ec2.Options) { options.BaseEndpoint = endpoint(options.BaseEndpoint) })
	return client{zones: service.DescribeAvailabilityZones, offerings: service.DescribeInstanceTypeOfferings}, nil
}
