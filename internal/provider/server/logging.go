package server

import (
	"io"
	"log"
	"os"
	"strings"

	"github.com/hashicorp/go-hclog"
)

// sdkLevels are the variables from which the SDK's loggers take their levels.
var sdkLevels = []string{"TF_LOG_SDK", "TF_LOG_SDK_PROTO", "TF_LOG_SDK_FRAMEWORK", "TF_LOG_PROVIDER_GUARD"}

// SetUpLogging returns the process's logger, and silences it and the SDK unless a TF_LOG variable asks for logs.
// Left alone, the SDK writes trace lines for every call, which the CLI parses only to drop them.
func SetUpLogging() hclog.Logger {
	// net/http logs what a server sends out of turn, which could echo a secret.
	log.SetOutput(io.Discard)
	level := hclog.Trace
	if !logsWanted(os.Environ()) {
		level = hclog.Off
		for _, name := range sdkLevels {
			_ = os.Setenv(name, "off") // A failure costs only speed.
		}
	}
	return hclog.New(&hclog.LoggerOptions{Level: level, Output: os.Stderr, JSONFormat: true})
}

func logsWanted(environment []string) bool {
	for _, entry := range environment {
		name, value, _ := strings.Cut(entry, "=")
		if strings.HasPrefix(name, "TF_LOG") && value != "" && !strings.EqualFold(value, "off") {
			return true
		}
	}
	return false
}
