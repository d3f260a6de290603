package aws

import (
	"context"
	"errors"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/network/zones/catalog"
)

// describeZones sends no zone of the user's: EC2 would fail the whole call for a bad one.
func describeZones(ctx context.Context, client client) ([]catalog.Zone, error) {
	answer, err := client.zones(ctx, &ec2.DescribeAvailabilityZonesInput{AllAvailabilityZones: aws.Bool(true)})
	if err != nil {
		return nil, err
	}
	var zones []catalog.Zone
	for _, listed := range answer.AvailabilityZones {
		// Emulators leave fields out, so an absent one counts as the ordinary value.
		kind := aws.ToString(listed.ZoneType)
		zone := catalog.Zone{
			Name:        aws.ToString(listed.ZoneName),
			ID:          aws.ToString(listed.ZoneId),
			Local:       kind != "" && kind != "availability-zone",
			Constrained: listed.State == catalog.StateConstrained,
			NotOptedIn:  listed.OptInStatus == types.AvailabilityZoneOptInStatusNotOptedIn,
		}
		if listed.State != types.AvailabilityZoneStateAvailable {
			zone.State = string(listed.State)
		}
		if zone.Name != "" || zone.ID != "" {
			zones = append(zones, zone)
		}
	}
	return zones, nil
}

const (
	// EC2 takes fewer than 200 filter values in a call.
	typesPerCall = 199
	rowsPerPage  = 1000
)

var errEndlessPages = errors.New("a page token came twice")

// describeOfferings files each row under its own type, so that a wildcard, which EC2 expands, is offered nowhere.
func describeOfferings(ctx context.Context, client client, instanceTypes []string) (map[string][]string, error) {
	offerings := map[string][]string{}
	for chunk := range slices.Chunk(instanceTypes, typesPerCall) {
		input := &ec2.DescribeInstanceTypeOfferingsInput{
			LocationType: types.LocationTypeAvailabilityZoneId,
			Filters:      []types.Filter{{Name: aws.String("instance-type"), Values: chunk}},
			MaxResults:   aws.Int32(rowsPerPage),
		}
		// The SDK's paginator either follows a repeated token for ever, or takes it for the end.
		for seen := map[string]bool{}; ; {
			page, err := client.offerings(ctx, input)
			if err != nil {
				return nil, err
			}
			for _, row := range page.InstanceTypeOfferings {
				offerings[string(row.InstanceType)] = append(offerings[string(row.InstanceType)], aws.ToString(row.Location))
			}
			token := aws.ToString(page.NextToken)
			if token == "" {
				break
			}
			if seen[token] {
				return nil, errEndlessPages
			}
			seen[token], input.NextToken = true, &token
		}
	}
	return offerings, nil
}
