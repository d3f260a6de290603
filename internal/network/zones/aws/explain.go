package aws

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"strings"
	"unicode"

	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/smithy-go"
	smithyhttp "github.com/aws/smithy-go/transport/http"
)

// An explanation is an error in whole sentences.
type explanation string

func (e explanation) Error() string { return string(e) }

// explain gives the cause of a failed lookup and its remedy. It repeats none of the SDK's text, which can contain
// a role, an account, an endpoint's password or a helper's output, and has a request ID that differs at apply.
func explain(ctx context.Context, err error, action string, settings Config) error {
	role, assuming := errors.AsType[roleError](err)
	service := "EC2"
	if assuming || errors.Is(err, errAccount) {
		service = "STS"
	}
	var code string
	if refusal, refused := errors.AsType[smithy.APIError](err); refused {
		code = refusal.ErrorCode()
		// AWS's codes are words. Anything else could be the request, echoed by some other server.
		if len(code) > 64 || strings.ContainsFunc(code, func(r rune) bool { return !unicode.IsLetter(r) && r != '.' }) {
			code = "an unknown error"
		}
	}
	say := func(format string, args ...any) error { return explanation(fmt.Sprintf(format, args...)) }

	switch {
	case errors.Is(ctx.Err(), context.Canceled):
		return say("The lookup was interrupted.")
	case is[config.SharedConfigProfileNotExistError](err):
		return say("The AWS profile does not exist. Check profile in the provider's aws block, and AWS_PROFILE.")
	case errors.Is(err, errConfig):
		return say("The AWS configuration could not be loaded. " +
			"Check the shared config and credentials files and the AWS_ variables, for example with aws configure list.")
	case errors.Is(err, errCredentials):
		if code != "" {
			code = " (" + code + ")"
		}
		return say("No AWS credentials were found%s. Guard does not share the AWS provider's: "+
			"log in, set the AWS_ variables, or set profile in the provider's aws block. "+
			"Without that block guard uses its catalog.", code)
	case errors.Is(err, errNoToken):
		return say("The web identity token is missing, empty or unreadable. " +
			"Set web_identity_token or web_identity_token_file in the provider's aws block, or AWS_WEB_IDENTITY_TOKEN_FILE.")
	case errors.Is(err, errWrongAccount):
		return say("The credentials are for an AWS account that allowed_account_ids or forbidden_account_ids rules out. " +
			"Check the profile and the roles in the provider's aws block.")
	case ctx.Err() != nil:
		return say("%s did not answer within %s, or was still throttling the account. "+
			"Check the network and the endpoint, or raise timeout in the provider's aws block.", service, settings.Timeout)
	case assuming && code != "":
		return say("STS refused to assume the role (%s). Check %s in the provider's aws block, and the role's trust policy.",
			code, role.block)
	case errors.Is(err, errAccount) && code != "":
		return say("STS refused to identify the account (%s). Check the credentials and the endpoint.", code)
	case code != "":
		return say("EC2 answered %s with %s. %s", action, code, remedyFor(code, action))
	case errors.Is(err, errEndlessPages):
		return say("EC2 answered %s with the same page again and again. Check the endpoint.", action)
	case is[*net.DNSError](err):
		return say("The host name of %s could not be resolved. Check the region, the endpoint and the network.", service)
	case is[*tls.CertificateVerificationError](err):
		return say("The certificate of %s is not trusted. Check the endpoint, or name its authority in AWS_CA_BUNDLE.", service)
	case is[*smithyhttp.RequestSendError](err):
		return say("%s could not be reached. Check the endpoint, any proxy and the network.", service)
	case is[*smithyhttp.ResponseError](err):
		return say("The answer from %s could not be read. Check the endpoint and any proxy.", service)
	default:
		return say("The request to %s could not be made. Check the region and the endpoint, which cannot be combined with FIPS or dual-stack settings.", service)
	}
}

func is[E error](err error) bool {
	_, found := errors.AsType[E](err)
	return found
}

func remedyFor(code, action string) string {
	switch code {
	case "UnauthorizedOperation", "AccessDenied", "AccessDeniedException":
		return fmt.Sprintf(`Allow ec2:%s on the resource "*". An organisation's policy that restricts regions denies it too.`, action)
	case "AuthFailure", "InvalidClientTokenId", "SignatureDoesNotMatch":
		return "The credentials are not valid, or the account has not enabled this region."
	case "RequestExpired", "ExpiredToken":
		return "The credentials have expired, or this machine's clock is wrong."
	case "OptInRequired", "PendingVerification", "Blocked":
		return "The account may not use EC2 there. Check its standing with AWS."
	case "RequestLimitExceeded", "Throttling":
		return "The account is being throttled. Try again, or raise max_retries in the provider's aws block."
	default:
		return "Try again, and check the region and the endpoint."
	}
}
