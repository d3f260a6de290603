// Package warmup moves part of the provider's start to another core. It is imported only for that effect.
//
// Every start verifies the engine's P-521 signature, and the first use of that curve computes a table for about 12 ms.
// This package has few imports, so Go initializes it before the slow libraries, and the table is ready when they are.
package warmup

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"os"
)

func init() {
	if os.Getenv("PLUGIN_CLIENT_CERT") != "" {
		go func() { _, _ = ecdsa.GenerateKey(elliptic.P521(), rand.Reader) }() // Only the table is wanted.
	}
}
