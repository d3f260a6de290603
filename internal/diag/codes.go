package diag

var (
	CodeFailed = OfAnyCommand.Code("failed",
		"Guard could not finish, for example because a file could not be read or written. The message gives the "+
			"cause.")
	CodeUndecided = OfAnyCommand.Finding("undecided",
		"Guard could not decide a check, for lack of a value or because of a limit. It is a note, and says what "+
			"was lacking. The audit may then miss a mistake.")
	CodeInvalidArgument = OfAnyCommand.Code("invalid-argument",
		"An argument of one of guard's blocks, or one of its environment variables, has a value that guard does "+
			"not accept.")
)
