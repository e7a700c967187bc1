//go:build !windows

package decode

import "github.com/codepage-bridge/codepage-bridge/codec"

// SystemPages returns none, since programs print UTF-8 here.
func SystemPages() []*codec.Codec { return nil }
