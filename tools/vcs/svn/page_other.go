//go:build !windows

package svn

import "github.com/codepage-bridge/codepage-bridge/codec"

// nativePage is the encoding of svn's arguments and messages.
var nativePage = codec.UTF8
