package server_test

import (
	"os"
	"strings"
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/provider/server"
)

func TestLogsAreOffUnlessAskedFor(t *testing.T) {
	for setting, wanted := range map[string]bool{
		"TF_LOG=":                     false,
		"TF_LOG=OFF":                  false,
		"TF_LOG=warn":                 true,
		"TF_LOG_PROVIDER=info":        true,
		"TF_LOG_PROVIDER_GUARD=debug": true,
		"TF_LOG_SDK_PROTO=trace":      true,
	} {
		t.Run(setting, func(t *testing.T) {
			for _, entry := range append(os.Environ(), "TF_LOG_SDK", "TF_LOG_SDK_PROTO", "TF_LOG_SDK_FRAMEWORK", "TF_LOG_PROVIDER_GUARD") {
				if name, _, _ := strings.Cut(entry, "="); strings.HasPrefix(name, "TF_LOG") {
					t.Setenv(name, "")
				}
			}
			name, value, _ := strings.Cut(setting, "=")
			t.Setenv(name, value)

			logger := server.SetUpLogging()
			if sdkLevel := os.Getenv("TF_LOG_SDK"); logger.IsError() != wanted || (sdkLevel == "") != wanted {
				t.Errorf("the process logs at %s and the SDK at %q", logger.GetLevel(), sdkLevel)
			}
		})
	}
}
