//go:build !amd64 || purego

package search

// find returns the first offset from pos on at which a needle may start, or -1.
func (s *prefilter) find(data []byte, pos int) int { return s.findPortable(data, pos) }
