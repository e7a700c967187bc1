//go:build !windows

package decode

import "github.com/codepage-bridge/codepage-bridge/codec"

func systemPages() []*codec.Codec { return nil }
