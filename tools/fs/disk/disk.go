// Package disk is the only code that changes users' files. It has five roles:
//
//   - [Resolve] turns a path as typed into the file's one real path.
//   - [Load] reads a regular file whole, never in the middle of one of our writes.
//   - [Lock] lines up the writers of one path, in and across processes.
//   - A [Batch] replaces and removes files, and leaves each wholly old or wholly new.
//   - [Claim] holds one of our own files, so that other processes can tell that its writer lives.
//
// It knows nothing of projects or permissions: the caller judges the paths and links that it reports.
// Errors are whole sentences that name the path, the cause and the next step.
package disk

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"
)

var (
	// ErrChanged means that the disk no longer holds what the caller resolved or loaded.
	ErrChanged = errors.New("changed on disk")
	// ErrDirectory means that a file was asked for and a directory found.
	ErrDirectory = errors.New("is a directory")
)

// TooLargeError refuses a file before it is read.
type TooLargeError struct {
	Path        string
	Size, Limit int64
}

func (e *TooLargeError) Error() string {
	return fmt.Sprintf("%s has %d bytes, over the limit of %d.", e.Path, e.Size, e.Limit)
}

// TornError refuses a file that an interrupted write left neither old nor new.
type TornError struct{ Path, Copy string }

func (e *TornError) Error() string {
	return fmt.Sprintf("A write to %s was interrupted, and the file may be incomplete. Its previous content is in the recovery copy %s. "+
		"Ask the user to copy that over the file or, if the file is right as it is, to delete the recovery copy.", e.Path, e.Copy)
}

func changed(path, how string) error {
	return fmt.Errorf("%s %w during this call: %s. Nothing was written. Read it again, then retry.", path, ErrChanged, how)
}

func lockTimedOut(path string) error {
	return fmt.Errorf("%s is locked by another program or by another write that has not finished. Nothing was written. "+
		"Try again in a moment.", path)
}

// cause drops the operation and path that package os puts before a system error.
func cause(err error) error {
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		return e.Err
	}
	if e, ok := errors.AsType[*os.LinkError](err); ok {
		return e.Err
	}
	return err
}

// nextStep says what to do after a system error.
func nextStep(err error) string {
	switch {
	case isFull(err):
		return "Free some space on that disk, then retry."
	case isReadOnlyDisk(err):
		return "The whole file system is read-only. Ask the user to make it writable, or work on a copy elsewhere."
	case isBusy(err):
		return "Another program holds the file: close it there, then retry."
	case errors.Is(err, fs.ErrPermission):
		return "Ask the user to check the permissions of the file and its directory."
	case isBadName(err):
		return "Use a shorter or simpler name."
	}
	return "Retry; if it fails again, ask the user to check the disk."
}

func unreadable(path string, err error) error {
	return fmt.Errorf("Cannot read %s (%w). %s", path, cause(err), nextStep(err))
}

func unwritable(path string, err error) error {
	return fmt.Errorf("Cannot write %s (%w). The file is unchanged. %s", path, cause(err), nextStep(err))
}

var errTimedOut = errors.New("timed out")

// poll calls try until it is done or fails. The system's own lock calls cannot be cancelled.
func poll(ctx context.Context, timeout time.Duration, try func() (done bool, err error)) error {
	deadline := time.Now().Add(timeout)
	for pause := 250 * time.Microsecond; ; pause = min(2*pause, 10*time.Millisecond) {
		if done, err := try(); done || err != nil {
			return err
		}
		if time.Now().After(deadline) {
			return errTimedOut
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(pause):
		}
	}
}
