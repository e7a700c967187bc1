package disk

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestLoad(t *testing.T) {
	dir := tempDir(t)
	const abc = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad" // FIPS 180-2
	if got := load(t, put(t, dir, "f", "abc")); !got.Exists || fmt.Sprintf("%x", got.Hash) != abc {
		t.Errorf("got %+v", got)
	}
	if got := load(t, filepath.Join(dir, "no", "file")); got.Exists {
		t.Errorf("got %+v", got)
	}
	if _, err := Load(dir, noLimit); !errors.Is(err, ErrDirectory) {
		t.Errorf("a directory gave %v", err)
	}
}

func TestLoadLimit(t *testing.T) {
	for _, size := range []int{0, 1, 1023, 1024, 1025, 5000} {
		content := strings.Repeat("x", size)
		path := put(t, tempDir(t), "f", content)
		got, err := Load(path, func(head []byte) int64 {
			if len(head) != min(size, 1024) {
				t.Errorf("the head of %d bytes has %d", size, len(head))
			}
			return int64(size)
		})
		if err != nil || string(got.Bytes) != content {
			t.Errorf("%d bytes at the limit: got %d, %v", size, len(got.Bytes), err)
		}
		_, err = Load(path, func([]byte) int64 { return int64(size) - 1 })
		if tooLarge, ok := errors.AsType[*TooLargeError](err); !ok || tooLarge.Size != int64(size) {
			t.Errorf("%d bytes over the limit: got %v", size, err)
		}
	}
}

func TestLimitHoldsForAGrowingFile(t *testing.T) {
	dir := tempDir(t)
	_, err := Load(put(t, dir, "f", strings.Repeat("x", 2000)), func([]byte) int64 {
		put(t, dir, "f", strings.Repeat("x", 100_000))
		return 3000
	})
	if _, ok := errors.AsType[*TooLargeError](err); !ok {
		t.Errorf("got %v", err)
	}
}

// BenchmarkTenMegabytes sets Load and Replace beside the bare I/O that they cannot avoid.
func BenchmarkTenMegabytes(b *testing.B) {
	path := put(b, tempDir(b), "f", strings.Repeat("0123456789", 1<<20))
	readAndHash := func() []byte {
		data, err := os.ReadFile(path)
		must(b, err)
		sha256.Sum256(data)
		return data
	}
	for _, c := range []struct {
		name string
		work func()
	}{
		{"read+hash", func() { readAndHash() }},
		{"Load", func() { load(b, path) }},
		{"read+hash+write+sync", func() {
			data := readAndHash()
			f, err := os.Create(path)
			must(b, err)
			_, err = f.Write(data)
			must(b, errors.Join(err, f.Sync(), f.Close()))
		}},
		{"Lock+Load+Replace", func() {
			unlock, err := Lock(b.Context(), path)
			must(b, err)
			defer unlock()
			old := load(b, path)
			must(b, replaceOne(b.Context(), old, old.Bytes))
		}},
	} {
		b.Run(c.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				c.work()
			}
		})
	}
}
