package diag

const (
	// CodeFailed means that guard could not finish, for example because a file could not be read or written. The message gives the cause.
	CodeFailed Code = "failed"
	// CodeInvalidArgument means that an argument of one of guard's blocks, or one of its environment variables, has a value that guard does not accept.
	CodeInvalidArgument Code = "invalid-argument"
)
