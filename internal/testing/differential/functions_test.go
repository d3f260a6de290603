package differential

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"golang.org/x/crypto/ssh"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/function/polyfill"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

// signatures returns the functions that an engine has built in.
func signatures(t *testing.T, engine string) map[string]*tfjson.FunctionSignature {
	t.Helper()
	listing := acctest.NewOn(t, acctest.Pinned(t, engine), "").Run("metadata", "functions", "-json").OK().Stdout
	all := acctest.Decode[tfjson.MetadataFunctions](t, listing).Signatures
	maps.DeleteFunc(all, func(name string, _ *tfjson.FunctionSignature) bool { return strings.HasPrefix(name, "core::") })
	if len(all) < 100 {
		t.Fatalf("%s lists only %d functions", engine, len(all))
	}
	return all
}

// errorOfCalling returns what a template says to a call with no arguments.
func errorOfCalling(name string) string {
	_, err := function.New(polyfill.Specs()["templatestring"]).Call([]cty.Value{cty.StringVal("${" + name + "()}"), cty.EmptyObjectVal})
	return fmt.Sprint(err)
}

func refused(name string) bool {
	return strings.Contains(errorOfCalling(name), "pass the value in vars")
}

func TestGuardOffersWhatTerraformLacks(t *testing.T) {
	t.Parallel()
	tofu := signatures(t, acctest.ReferenceTofu)
	for _, terraform := range []string{"terraform-1.8.5", acctest.ReferenceTerraform} {
		native := signatures(t, terraform)
		for name := range tofu {
			// Marks do not reach a provider, and a Terraform without ephemeralasnull has no ephemeral values.
			if native[name] == nil && polyfill.Specs()[name] == nil && (name != "ephemeralasnull" || terraform == acctest.ReferenceTerraform) {
				t.Errorf("neither %s nor guard has %s", terraform, name)
			}
		}
	}
}

func TestTemplatesOfferOrRefuseEveryFunction(t *testing.T) {
	t.Parallel()
	if !strings.Contains(errorOfCalling("nope"), "no function named") {
		t.Fatalf("a function that does not exist gives: %s", errorOfCalling("nope"))
	}
	for name := range signatures(t, acctest.ReferenceTofu) {
		if strings.Contains(errorOfCalling(name), "no function named") {
			t.Errorf("templates neither offer nor refuse %s", name)
		}
	}
}

// inTemplates evaluates each expression as a template of its own.
func inTemplates(expressions []string) []pair {
	calls := make([]string, len(expressions))
	for i, expression := range expressions {
		calls[i] = fmt.Sprintf("templatestring(%s, {})", quote("${"+expression+"}"))
	}
	return prefixed(calls)
}

func TestWrittenCalls(t *testing.T) {
	t.Parallel()
	compare(t, acctest.ReferenceTofu, inTemplates(slices.Concat(lines(t, "calls.txt"), rsaCalls(t))), offered(t)...)
}

// offered returns the sorted names of OpenTofu's functions that a template may call.
func offered(t *testing.T) []string {
	t.Helper()
	return slices.DeleteFunc(slices.Sorted(maps.Keys(signatures(t, acctest.ReferenceTofu))), refused)
}

// rsaCalls uses a fresh key, so that the repository holds none.
func rsaCalls(t *testing.T) []string {
	t.Helper()
	key, err := rsa.GenerateKey(rand.Reader, 1024)
	acctest.Must(t, err)
	ciphertext, err := rsa.EncryptPKCS1v15(rand.Reader, &key.PublicKey, []byte("héllo")) //nolint:staticcheck // rsadecrypt is defined with this padding.
	acctest.Must(t, err)
	pkcs8, err := x509.MarshalPKCS8PrivateKey(key)
	acctest.Must(t, err)
	openSSH, err := ssh.MarshalPrivateKey(key, "")
	acctest.Must(t, err)

	var calls []string
	for _, block := range []*pem.Block{
		{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)},
		{Type: "PRIVATE KEY", Bytes: pkcs8},
		{Type: "RSA PUBLIC KEY", Bytes: x509.MarshalPKCS1PublicKey(&key.PublicKey)},
		{Type: canary, Bytes: pkcs8},
		openSSH,
	} {
		for _, text := range []string{base64.StdEncoding.EncodeToString(ciphertext), "AAAA", canary} {
			calls = append(calls, fmt.Sprintf("rsadecrypt(%s, %s)", quote(text), quote(string(pem.EncodeToMemory(block)))))
		}
	}
	return calls
}
