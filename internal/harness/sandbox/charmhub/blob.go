package charmhub

import (
	"bytes"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/hex"
	"hash"
	"io"
	"sync"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/charmhub/transport"
)

// chunkSize is the most that is generated or sent at a time.
const chunkSize = 64 << 10

// A blob is the content of a download: a pattern, repeated up to a size.
type blob struct {
	pattern []byte
	size    int64
}

func blobOf(content []byte) blob { return blob{content, int64(len(content))} }

// repeatedBlob keeps a chunk of its content, so that reading it takes few copies.
func repeatedBlob(pattern []byte, size int64) blob {
	return blob{bytes.Repeat(pattern, chunkSize/len(pattern)+1), size}
}

// ReadAt implements io.ReaderAt.
func (b blob) ReadAt(p []byte, offset int64) (n int, err error) {
	if left := max(b.size-offset, 0); int64(len(p)) > left {
		p, err = p[:left], io.EOF
	}
	for n < len(p) {
		n += copy(p[n:], b.pattern[(offset+int64(n))%int64(len(b.pattern)):])
	}
	return n, err
}

func (b blob) section(from, to int64) io.Reader { return io.NewSectionReader(b, from, to-from) }

// corrupted returns the content with its middle byte changed. The blob must not be empty.
func (b blob) corrupted() io.Reader {
	middle := b.size / 2
	wrong := ^b.pattern[middle%int64(len(b.pattern))]
	return io.MultiReader(b.section(0, middle), bytes.NewReader([]byte{wrong}), b.section(middle+1, b.size))
}

// measure returns the size and the hashes. Those of a large blob take seconds, so
// they are computed side by side.
func (b blob) measure() transport.Download {
	download := transport.Download{Size: b.size}
	var wg sync.WaitGroup
	wg.Go(func() { download.HashSHA256 = b.sum(sha256.New()) })
	download.HashSHA384 = b.sum(sha512.New384())
	wg.Wait()
	return download
}

func (b blob) sum(h hash.Hash) string {
	for left := b.size; left > 0; left -= int64(len(b.pattern)) {
		h.Write(b.pattern[:min(left, int64(len(b.pattern)))])
	}
	return hex.EncodeToString(h.Sum(nil))
}
