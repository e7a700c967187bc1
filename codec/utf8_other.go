//go:build !amd64 || purego

package codec

// skipValidUTF8 returns an offset before which b is valid. Only vector instructions gain by going first.
func skipValidUTF8([]byte) int { return 0 }
