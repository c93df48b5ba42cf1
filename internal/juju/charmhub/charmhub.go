// Package charmhub makes the requests that go to Charmhub directly, and not through
// a controller. None carries a credential, and none is repeated.
package charmhub

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"github.com/juju-bundler/juju-bundler/internal/juju/rpc"
)

const (
	// maxSilence bounds each wait for the next bytes. A whole download may take any time.
	maxSilence = 45 * time.Second
	// maxInMemory bounds a reply that is read whole.
	maxInMemory = 64 << 20
)

var errSilent = fmt.Errorf("nothing arrived for %s", maxSilence)

// StatusError is an answer other than 200.
type StatusError struct {
	Code int
	// RetryAfter is zero unless the server said how long to stay away.
	RetryAfter time.Duration
}

func (e *StatusError) Error() string { return fmt.Sprintf("%d %s", e.Code, http.StatusText(e.Code)) }

// IsBusy reports whether the same request may succeed later.
func (e *StatusError) IsBusy() bool {
	return e.Code == http.StatusTooManyRequests || e.Code >= http.StatusInternalServerError
}

// NoAnswer is a request that got no reply at all. It leaves out the address, since
// that of a download may hold a token.
type NoAnswer struct{ Cause error }

func (e *NoAnswer) Error() string { return e.Cause.Error() }
func (e *NoAnswer) Unwrap() error { return e.Cause }

// Open starts a download.
func Open(ctx context.Context, address string) (io.ReadCloser, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	// Go would otherwise unpack a file that a server calls compressed, and spoil its hash.
	request.Header.Set("Accept-Encoding", "identity")
	return send(request)
}

// Download fetches a file that fits in memory.
func Download(ctx context.Context, address string) ([]byte, error) {
	return readAll(Open(ctx, address))
}

func readAll(body io.ReadCloser, err error) ([]byte, error) {
	if err != nil {
		return nil, err
	}
	defer body.Close()
	data, err := io.ReadAll(io.LimitReader(body, maxInMemory+1))
	if len(data) > maxInMemory {
		return nil, fmt.Errorf("it is larger than %d MiB", maxInMemory>>20)
	}
	return data, err
}

func send(request *http.Request) (io.ReadCloser, error) {
	ctx, cancel := context.WithCancelCause(request.Context())
	body := &watchedBody{ReadCloser: http.NoBody, cancel: cancel, watchdog: time.AfterFunc(maxSilence, func() { cancel(errSilent) })}
	reply, err := (&http.Client{Transport: rpc.PublicTransport}).Do(request.WithContext(ctx)) //nolint:bodyclose // watchedBody closes it.
	if failed, ok := errors.AsType[*url.Error](err); ok {
		body.Close()
		return nil, &NoAnswer{failed.Err}
	}
	body.ReadCloser = reply.Body
	if reply.StatusCode != http.StatusOK {
		body.Close()
		return nil, &StatusError{Code: reply.StatusCode, RetryAfter: retryAfter(reply.Header.Get("Retry-After"))}
	}
	return body, nil
}

// retryAfter reads a number of seconds, or a date.
func retryAfter(header string) time.Duration {
	if seconds, err := strconv.ParseUint(header, 10, 32); err == nil {
		return time.Duration(seconds) * time.Second
	}
	if date, err := http.ParseTime(header); err == nil {
		return max(0, time.Until(date))
	}
	return 0
}

// watchedBody ends its request if the server falls silent.
type watchedBody struct {
	io.ReadCloser
	watchdog *time.Timer
	cancel   context.CancelCauseFunc
}

func (b *watchedBody) Read(p []byte) (int, error) {
	b.watchdog.Reset(maxSilence)
	// The reader's own time, such as a slow disk's, does not count.
	defer b.watchdog.Stop()
	return b.ReadCloser.Read(p)
}

func (b *watchedBody) Close() error {
	b.watchdog.Stop()
	defer b.cancel(nil)
	return b.ReadCloser.Close()
}
