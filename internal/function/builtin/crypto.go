package builtin

import (
	"crypto/rsa"
	"errors"
	"hash"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"golang.org/x/crypto/ssh"
)

func base64Hash(newHash func() hash.Hash) function.Function {
	return define(cty.String, func(args []cty.Value) (cty.Value, error) {
		digest := newHash()
		digest.Write([]byte(args[0].AsString()))
		return toBase64(digest.Sum(nil)), nil
	}, cty.String)
}

// rsaDecrypt also reads keys in PKCS #8 and OpenSSH form, which that of go-cty-funcs does not.
func rsaDecrypt(args []cty.Value) (cty.Value, error) {
	ciphertext, err := fromBase64(args[0])
	if err != nil {
		return cty.NilVal, err
	}
	parsed, err := ssh.ParseRawPrivateKey([]byte(args[1].AsString()))
	key, isRSA := parsed.(*rsa.PrivateKey)
	if err != nil || !isRSA {
		return cty.NilVal, function.NewArgErrorf(1, "it must be an RSA private key in PEM form, with no passphrase")
	}
	plain, err := rsa.DecryptPKCS1v15(nil, key, ciphertext) //nolint:staticcheck // The function is defined with this padding.
	if err != nil {
		return cty.NilVal, errors.New("the key does not decrypt the ciphertext")
	}
	return decodedText(plain)
}
