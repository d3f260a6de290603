package diag

const (
	// CodeFailed means that guard could not finish, for example because a file could not be read or written. The
	// message gives the cause.
	CodeFailed Code = "failed"
	// CodeUndecided means that guard could not decide a check, for lack of a value or because of a limit. It is a note,
	// and says what was lacking. The audit may then miss a mistake.
	CodeUndecided Code = "undecided"
	// CodeInvalidArgument means that an argument of one of guard's blocks, or one of its environment variables, has a
	// value that guard does not accept.
	CodeInvalidArgument Code = "invalid-argument"
)
