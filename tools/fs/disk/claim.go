package disk

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// ErrClaimed means that a living call or process holds a file's claim.
var ErrClaimed = errors.New("is in use")

// A Claimed file is one of our own, open and locked. The lock follows it through a rename, and the
// system releases it if the process dies.
type Claimed struct {
	*os.File
	Path string // where it is now
}

// Peek opens a file for reading without keeping its holder from renaming or deleting it.
func Peek(path string) (*os.File, error) { return openFile(path, os.O_RDONLY) }

// Claim opens and locks the file at path, or fails at once with [ErrClaimed] or [fs.ErrNotExist].
func Claim(path string) (*Claimed, error) {
	f, err := openFile(path, os.O_RDWR)
	if err != nil {
		return nil, err
	}
	if !tryLock(f, exclusive) {
		err = ErrClaimed
	} else if !isStillNamed(f) { // its holder finished with it meanwhile
		err = fs.ErrNotExist
	}
	if err != nil {
		closeLocked(f)
		return nil, err
	}
	return &Claimed{f, path}, nil
}

// AwaitClaim is [Claim], but waits for the holder as long as for any write.
func AwaitClaim(ctx context.Context, path string) (c *Claimed, err error) {
	_ = poll(ctx, writeTimeout, func() (bool, error) {
		c, err = Claim(path)
		return !errors.Is(err, ErrClaimed), nil
	})
	return c, err
}

// ClaimNew creates and claims a file, which only the user can read, and its directories.
func ClaimNew(path string) (*Claimed, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	if err := os.WriteFile(path, nil, 0o600); err != nil {
		return nil, err
	}
	return Claim(path)
}

// Rename moves the file, and with durably makes the new name survive a power cut.
func (c *Claimed) Rename(to string, durably bool) error {
	if err := renameOver(c.Path, to); err != nil {
		return err
	}
	c.Path = to
	if durably {
		_ = syncDirectory(filepath.Dir(to)) // not every file system can
	}
	return nil
}

// Release closes the file and gives up the claim.
func (c *Claimed) Release() { closeLocked(c.File) }
