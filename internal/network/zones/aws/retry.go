package aws

import (
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
)

// defaultMaxRetries is the AWS provider's default.
const defaultMaxRetries = 25

// retryThrottling sets a client's retries, unless max_retries or AWS's own configuration has set a number of attempts.
func retryThrottling(retryer *aws.Retryer, maxAttempts *int) {
	if standard, ok := (*retryer).(aws.RetryerV2); ok && *maxAttempts == 0 {
		*retryer, *maxAttempts = throttlingRetryer{standard}, defaultMaxRetries+1
	}
}

// A throttlingRetryer keeps retrying only while AWS throttles, so that a wrong endpoint still fails within seconds.
type throttlingRetryer struct{ aws.RetryerV2 }

func (r throttlingRetryer) RetryDelay(attempt int, err error) (time.Duration, error) {
	if attempt >= retry.DefaultMaxAttempts && !retry.IsErrorThrottles(retry.DefaultThrottles).IsErrorThrottle(err).Bool() {
		return 0, err
	}
	return r.RetryerV2.RetryDelay(attempt, err)
}
