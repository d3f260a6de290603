package facts

// Attributes says what a provider plans for the attributes of a new resource. Without a row, id and arn are taken to be
// unknown until apply, and nothing is claimed of any other attribute that the block does not set.
type Attributes struct {
	// AfterApply are further strings that are unknown unless they are configured, such as the public_ip of an aws_eip.
	AfterApply []string
	// Planned are those of id and arn that the provider can know at plan. The id of a time_static is its timestamp.
	Planned []string
	// AsConfigured are collections that the provider plans exactly as they are written, such as triggers.
	AsConfigured []string
	// Sensitive are secrets that the provider makes. They are sensitive in every plan, not only in the first.
	Sensitive []string
}

// AttributesOf returns the row of a managed resource type, which is empty for most.
func AttributesOf(resourceType string) Attributes { return attributes[resourceType] }

// The rows are model-compiled from the providers' sources.
var attributes = map[string]Attributes{
	"random_id":       {AfterApply: []string{"hex", "dec", "b64_std", "b64_url"}},
	"random_string":   {AfterApply: []string{"result"}},
	"random_password": {AfterApply: []string{"result", "bcrypt_hash"}, Sensitive: []string{"result", "bcrypt_hash"}},
	"random_bytes":    {Sensitive: []string{"base64", "hex"}},
	"random_uuid":     {AfterApply: []string{"result"}},
	"tls_private_key": {
		AfterApply: []string{"private_key_pem", "public_key_pem", "public_key_openssh"},
		Sensitive:  []string{"private_key_pem", "private_key_pem_pkcs8", "private_key_openssh"},
	},
	"time_sleep":       {AsConfigured: []string{"triggers"}},
	"time_static":      {Planned: []string{"id"}},
	"time_offset":      {Planned: []string{"id"}},
	"time_rotating":    {Planned: []string{"id"}},
	"aws_eip":          {AfterApply: []string{"public_ip", "allocation_id"}},
	"aws_instance":     {AfterApply: []string{"private_ip", "public_ip"}},
	"aws_kms_key":      {AfterApply: []string{"key_id"}},
	"aws_route53_zone": {AfterApply: []string{"zone_id"}},
	"aws_lb":           {AfterApply: []string{"dns_name", "zone_id"}},
	"aws_iam_role":     {AfterApply: []string{"unique_id"}},
	"aws_eks_cluster":  {AfterApply: []string{"endpoint"}},
	"google_project":   {AfterApply: []string{"number"}},
	"google_folder":    {AfterApply: []string{"name", "folder_id"}},
	"azapi_resource":   {Planned: []string{"id"}},
	"helm_release":     {Planned: []string{"id"}},
	"guard_anchor":     {Planned: []string{"id", "arn"}, AsConfigured: []string{"value"}},
	"guard_check":      {Planned: []string{"id", "arn"}, AsConfigured: []string{"value"}},
	"null_resource":    {Planned: []string{"arn"}, AsConfigured: []string{"triggers"}},
}
