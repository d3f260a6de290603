package lock

import "fmt"

// A problem is an error in whole sentences, which is shown as it is and never wrapped.
type problem string

func (p problem) Error() string { return string(p) }

func problemf(format string, args ...any) error { return problem(fmt.Sprintf(format, args...)) }
