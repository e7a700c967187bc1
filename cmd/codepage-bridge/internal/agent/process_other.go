//go:build !linux && !darwin && !windows

package agent

import "errors"

// None of the agents that we ask about runs here.
func process(int) (args []string, parent int, err error) { return nil, 0, errors.ErrUnsupported }
