//go:build !linux && !darwin && !windows

package copilot

import "errors"

// Copilot does not run here.
func process(int) (args []string, parent int, err error) { return nil, 0, errors.ErrUnsupported }
