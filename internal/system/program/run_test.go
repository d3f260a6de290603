package program

import (
	"strings"
	"testing"
)

func TestOutputIsRedactedHoweverItIsSplit(t *testing.T) {
	const text = "Downloading https://user:CANARY@example.com/a.zip?token=CANARY for a...\n  Enter a value: "
	const want = "Downloading https://redacted@example.com/a.zip?token=redacted for a...\n  Enter a value: "
	for split := range len(text) {
		var out strings.Builder
		filter := &redactor{out: &out}
		for _, part := range []string{text[:split], text[split:]} {
			if _, err := filter.Write([]byte(part)); err != nil {
				t.Fatal(err)
			}
		}
		// There is no flush, as the engine now waits for the answer to its prompt.
		if out.String() != want {
			t.Fatalf("split at %d: %q", split, out.String())
		}
	}
}
