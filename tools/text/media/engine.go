package media

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"runtime"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"
)

// Renderer runs PDFium, compiled to WebAssembly. Each document gets a fresh sandbox, so a bad file cannot affect
// the next one and its memory is given back; only the machine code is shared. One document is open at a time.
type Renderer struct {
	turn        chan struct{}
	cacheDir    string
	fontFolders []string
	compiled    wazero.CompilationCache // nil until the first document; guarded by turn
}

// NewRenderer costs nothing until the first PDF is opened.
func NewRenderer() *Renderer {
	r := &Renderer{turn: make(chan struct{}, 1), fontFolders: fontFolders(runtime.GOOS, os.Getenv)}
	if dir, err := os.UserCacheDir(); err == nil {
		r.cacheDir = filepath.Join(dir, "codepage-bridge", "pdfium")
	}
	return r
}

// start makes a sandbox that stops when ctx ends. The caller holds the turn.
func (r *Renderer) start(ctx context.Context) (pdfium.Pool, error) {
	if r.compiled == nil && r.cacheDir != "" {
		if cache, err := wazero.NewCompilationCacheWithDir(r.cacheDir); err == nil {
			if pool, err := r.startWith(ctx, cache); err == nil || ctx.Err() != nil {
				return pool, err
			}
			// A damaged entry would fail every start; the next process writes a new one.
			_ = os.RemoveAll(r.cacheDir) //nolint:forbidigo // our own cache
		}
	}
	if r.compiled == nil {
		r.compiled = wazero.NewCompilationCache()
	}
	return r.startWith(ctx, r.compiled)
}

func (r *Renderer) startWith(ctx context.Context, cache wazero.CompilationCache) (pdfium.Pool, error) {
	const memoryPages = 1536 << 20 / 65536
	pool, err := webassembly.Init(webassembly.Config{
		Context:  experimental.WithCompilationWorkers(ctx, runtime.GOMAXPROCS(0)),
		MaxTotal: 1,
		// Left unset, these would be the whole disk and the protocol's own stream.
		FSConfig: wazero.NewFSConfig().WithFSMount(findFonts(r.fontFolders), "/"),
		Stdout:   io.Discard,
		Stderr:   io.Discard,
		RuntimeConfig: wazero.NewRuntimeConfig().
			WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling).
			WithCompilationCache(cache).
			WithMemoryLimitPages(memoryPages).
			WithCloseOnContextDone(true),
	})
	if err == nil {
		r.compiled = cache
	}
	return pool, err
}
