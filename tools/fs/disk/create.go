package disk

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// create makes a new file appear whole, and never over one that appeared meanwhile.
func (c *commit) create(ctx context.Context) error {
	if err := checkStillReal(c.old.Path); err != nil {
		return err
	}
	made, err := c.makeDirectories()
	if err == nil {
		err = c.publish(ctx)
	}
	if err != nil {
		for _, dir := range slices.Backward(made) {
			c.remove(dir) // fails, as it should, if someone else has put a file there
		}
		return err
	}
	for _, name := range append(made, c.old.Path) {
		c.finish(name)
	}
	return nil
}

// MissingDirectories lists the parents of path that do not exist, outermost first.
func MissingDirectories(path string) []string {
	var missing []string
	for dir := filepath.Dir(path); !exists(dir) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		missing = append(missing, dir)
	}
	slices.Reverse(missing)
	return missing
}

func (c *commit) makeDirectories() (made []string, err error) {
	for _, dir := range MissingDirectories(c.old.Path) {
		err := c.do("make directory", func() error { return os.Mkdir(dir, 0o777) })
		if err == nil {
			made = append(made, dir)
		} else if !errors.Is(err, fs.ErrExist) {
			return made, unwritable(c.old.Path, err)
		}
	}
	return made, nil
}

func (c *commit) publish(ctx context.Context) error {
	path, temp := c.old.Path, sibling(c.old.Path, tempSuffix)
	defer lockDirectory(ctx, filepath.Dir(path))()
	appeared := changed(path, "another program created it")
	if exists(path) {
		return appeared
	}
	if exists(temp) {
		c.remove(temp)
	}
	if err := c.writeFile(temp, c.data, cmp.Or(c.old.Mode.Perm(), 0o666), nil); err != nil {
		return unwritable(path, err)
	}
	err := checkStillReal(path)
	if err == nil {
		err = c.proceed(ctx)
	}
	if err != nil {
		c.remove(temp)
		return err
	}
	err = c.do("rename", func() error { return renameNew(ctx, temp, path) })
	if err == nil {
		return nil
	}
	c.remove(temp)
	if errors.Is(err, fs.ErrExist) {
		return appeared
	}
	return unwritable(path, err)
}
