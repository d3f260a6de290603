package format

import (
	"fmt"
	"io"
	"strings"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
)

func writeGitHub(w io.Writer, entries []entry) error {
	message := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	property := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
	for _, e := range entries {
		level := e.Severity.String()
		if e.Severity == diag.Note {
			level = "notice"
		}
		var place string
		if e.Range.Filename != "" {
			place = "file=" + property.Replace(Printable(e.Range.Filename)) + ","
		}
		if start := e.Range.Start; start.Line > 0 {
			place += fmt.Sprintf("line=%d,col=%d,", start.Line, max(start.Column, 1))
		}
		// The job's log shows only the message, so that has the summary too.
		text := e.annotation()
		if e.Address != "" && !strings.Contains(text, e.Address) {
			text += "\n\nwith " + e.Address
		}
		_, err := fmt.Fprintf(w, "::%s %stitle=%s::%s\n", level, place, e.Code, message.Replace(text))
		if err != nil {
			return err
		}
	}
	return nil
}
