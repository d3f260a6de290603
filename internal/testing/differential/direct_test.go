package differential

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"fmt"
	"slices"
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

func TestDirectFunctions(t *testing.T) {
	t.Parallel()
	compare(t, acctest.ReferenceTofu, prefixed(slices.Concat(urlDecodeCalls(), gunzipCalls(t), cidrContainsCalls())), "urldecode", "base64gunzip", "cidrcontains")
}

func urlDecodeCalls() []string {
	calls := []string{`urldecode(null)`, `urldecode(12.5)`, `urldecode(true)`, `urldecode([])`, `urldecode(urlencode("a&b=c d/é👍"))`}
	for _, text := range []string{
		"", "plain", "a+b", "a%2Bb", "a%20b", "%2f%2F", "%2525", "%00", "%0D%0A", "é", "%C3%A9", "e%CC%81", "%F0%9F%91%8D", "%EF%BF%BD", "%EF%BB%BFa",
		"a=1&b=2;c", "http://h/p?q=1#f", " ", "${a}", "%", "%2", "%zz", "100%", "%%20", "%u00e9", "% 1", "%-1", canary + "%",
	} {
		calls = append(calls, "urldecode("+quote(text)+")")
	}
	return calls
}

func gzipped(t *testing.T, text string, header gzip.Header) []byte {
	t.Helper()
	var compressed bytes.Buffer
	writer := gzip.NewWriter(&compressed)
	writer.Header = header
	_, err := writer.Write([]byte(text))
	acctest.Must(t, err)
	acctest.Must(t, writer.Close())
	return compressed.Bytes()
}

func gunzipCalls(t *testing.T) []string {
	t.Helper()
	whole := gzipped(t, "héllo, wörld?>", gzip.Header{})
	streams := [][]byte{
		whole,
		gzipped(t, "", gzip.Header{}),
		gzipped(t, "e\u0301\x00\r\n", gzip.Header{Name: "a.txt", Comment: "note", Extra: []byte{1}}),
		slices.Concat(whole, whole),
		slices.Concat(whole, []byte{0}),
		slices.Concat(whole, []byte("and some other bytes")),
	}
	for i := range whole {
		streams = append(streams, whole[:i], slices.Concat(whole[:i], []byte{whole[i] ^ 0x10}, whole[i+1:]))
	}
	encoded := base64.StdEncoding.EncodeToString(whole)
	texts := []string{
		encoded[:8] + "\r\n" + encoded[8:] + "\n", " " + encoded, encoded + "=", encoded[1:], canary, canary + "==",
		base64.RawStdEncoding.EncodeToString(whole), base64.URLEncoding.EncodeToString(whole),
	}
	for _, stream := range streams {
		texts = append(texts, base64.StdEncoding.EncodeToString(stream))
	}
	calls := []string{`base64gunzip(null)`, `base64gunzip(1234)`, `base64gunzip({})`, `base64gunzip(base64gzip("👍"))`}
	for _, text := range texts {
		calls = append(calls, "base64gunzip("+quote(text)+")")
	}
	return calls
}

var (
	prefixes = []string{
		"10.0.0.0/24", "10.0.0.128/25", "10.0.0.0/23", "10.0.0.77/24", "10.0.0.1/32", "0.0.0.0/0", "010.000.0.0/008",
		"::/0", "::/80", "fe80::/10", "FE80::1/128", "0fe80:00000::/064", "::ffff:10.0.0.0/120", "::ffff:0:0/95",
	}
	addresses = []string{
		"10.0.0.0", "10.0.0.255", "10.0.1.0", "9.255.255.255", "010.0.0.08", "0000000010.0.0.1", "255.255.255.255",
		"::", "fe80::1", "febf:ffff::", "fec0::", "::ffff:10.0.0.1", "::ffff:010.0.0.01", "::ffff:a00:1", "::10.0.0.1", "fe80:0:0:0:0:0:1.2.3.4",
	}
	malformedAddresses = []string{
		"", canary, "10.0.0", "10.0.0.0.0", "10.0.0.256", "10.0.0.0/33", "10.0.0.0/", "10.0.0.0/-1", "10.0.0.0/+8", "10.0.0.0/8/8", "/8", " 10.0.0.0/8", "10.0.0.0/8 ",
		"0x0a.0.0.0/8", "10..0.0/8", "10.0.0.0/255.0.0.0", "１0.0.0.0/8", "fe80::/129", "fe80::1%eth0", "fe80::%eth0/64", "[fe80::1]", "fe80:::1", "1::2::3", "10000::/8",
		"1:2:3:4:5:6:7::8", "1:2:3:4:5:6:7::", "1:2:3:4:5:6:7:8:9", ":1", "1.2.3.4::",
	}
)

func cidrContainsCalls() []string {
	calls := []string{`cidrcontains(null, "10.0.0.1")`, `cidrcontains("10.0.0.0/8", null)`, `cidrcontains("10.0.0.0/8", 10)`, `cidrcontains("10.0.0.1", "10.0.0.1")`}
	add := func(outer, inner string) {
		calls = append(calls, fmt.Sprintf("cidrcontains(%s, %s)", quote(outer), quote(inner)))
	}
	for _, outer := range prefixes {
		for _, inner := range slices.Concat(prefixes, addresses) {
			add(outer, inner)
		}
	}
	for _, malformed := range malformedAddresses {
		add(malformed, "10.0.0.1")
		add("0.0.0.0/0", malformed)
		add("::/0", malformed)
	}
	return calls
}
