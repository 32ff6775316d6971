//go:build !unix

package cli

import "examen/runner"

func unlockBeforeSuspending(*runner.Lab) {}
