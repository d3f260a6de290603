package facts

// utilities are the types that generate a secret. Only the state has it, so it is lost with the object.
func utilities() []Kind {
	return []Kind{
		unnamed("random_bytes").data(),
		unnamed("random_password").data(),
		unnamed("tls_private_key").data(),
	}
}
