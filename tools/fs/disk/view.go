package disk

import "io"

// View lends the file at a real path to look, which reads what parts it wants. As
// with [Load], none of our writes is changing the file or has left it torn.
func View(real string, look func(file *io.SectionReader)) error {
	f, info, err := openWhole(real)
	if err != nil {
		return err
	}
	defer closeLocked(f)
	look(io.NewSectionReader(f, 0, info.Size()))
	return nil
}
