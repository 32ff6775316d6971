package record

import (
	"errors"
	"fmt"
)

// ErrInput matches every error that the user's call, study or input file
// caused, as against a failure along the way.
var ErrInput = errors.New("wrong input")

// InputErrorf formats an error that matches ErrInput.
func InputErrorf(format string, args ...any) error {
	return inputError{fmt.Errorf(format, args...)}
}

type inputError struct{ error }

func (e inputError) Is(target error) bool { return target == ErrInput }
func (e inputError) Unwrap() error        { return e.error }
