package rpc

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"
)

// UploadCall stands for an upload wherever a call is named.
const UploadCall = "an upload"

const maxReceipt = 1 << 20

// Upload is an HTTPS request with a body.
type Upload struct {
	Method string
	// Path is under the endpoint's own.
	Path   string
	Query  url.Values
	Header http.Header
	// Body is read from its start, and no more once Upload has returned.
	Body io.ReadSeeker
	// Size is that of Body. Juju takes no body in chunks.
	Size int64
}

// Receipt is the controller's answer to an upload that it has accepted.
type Receipt struct {
	Header http.Header
	Body   []byte
}

// Upload sends a file to the endpoint that the connection reached, as the same
// user. It ends if the connection does, which is how a dead network is noticed.
func (c *Conn) Upload(ctx context.Context, u Upload) (receipt Receipt, _ error) {
	err := c.transfer(ctx, UploadCall, u, func(reply *http.Response) (err error) {
		receipt.Header = reply.Header
		receipt.Body, err = io.ReadAll(io.LimitReader(reply.Body, maxReceipt))
		return err
	})
	return receipt, err
}

// transfer makes an HTTPS request, and has the reply read unless it is a refusal.
func (c *Conn) transfer(ctx context.Context, call string, u Upload, read func(*http.Response) error) error {
	err := c.transferOnce(ctx, call, u, read)
	if refusal, refused := errors.AsType[*Refusal](err); !refused || refusal.Status != http.StatusUnauthorized {
		return err
	}
	// A macaroon or a token can expire while the connection lives. A login renews it.
	another, err := open(ctx, c.controller, c.modelUUID, c.login)
	if err != nil {
		return err
	}
	another.Close()
	return c.transferOnce(ctx, call, u, read)
}

func (c *Conn) transferOnce(ctx context.Context, call string, u Upload, read func(*http.Response) error) error {
	if c.open.Err() != nil {
		return &NotSent{context.Cause(c.open)}
	}
	sending, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(c.open, cancel)()
	if _, err := u.Body.Seek(0, io.SeekStart); err != nil {
		return err
	}
	body := &loan{from: u.Body}
	defer body.Close()
	request, err := c.newRequest(sending, u, body)
	if err != nil {
		return err
	}
	logger.Debugf("%s: %s %s, %d bytes sent", call, u.Method, u.Path, u.Size)
	status, refusal, err := c.roundTrip(request, read)
	switch {
	case err == nil && status == http.StatusOK:
		return nil
	case err == nil:
		return httpRefusal(call, status, refusal)
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case c.open.Err() != nil:
		return c.unanswered(call)
	}
	return &ReplyLost{err}
}

// A loan is a body that its owner can take back. net/http may go on reading one
// after it has returned a refusal.
type loan struct {
	mu   sync.Mutex
	from io.Reader
}

func (l *loan) Read(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.from.Read(p)
}

func (l *loan) Close() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.from = http.NoBody
	return nil
}

func (c *Conn) newRequest(ctx context.Context, u Upload, body io.Reader) (*http.Request, error) {
	address := c.route.root.JoinPath(u.Path)
	address.RawQuery = u.Query.Encode()
	if u.Size == 0 {
		body = http.NoBody
	}
	request, err := http.NewRequestWithContext(ctx, u.Method, address.String(), body)
	if err != nil {
		return nil, err
	}
	request.ContentLength = u.Size
	maps.Copy(request.Header, u.Header)
	if u.Size > 0 {
		// Without this, a refusal that comes before the body has gone can show as a broken pipe.
		request.Header.Set("Expect", "100-continue")
	}
	c.login.authorize(request)
	return request, nil
}

// roundTrip follows no redirect, which could take the credentials elsewhere.
func (c *Conn) roundTrip(request *http.Request, read func(*http.Response) error) (status int, refusal []byte, _ error) {
	transport := &http.Transport{
		DialContext: c.route.dial, TLSClientConfig: c.route.tls, Proxy: http.ProxyURL(c.route.proxy),
		DisableKeepAlives: true, ExpectContinueTimeout: 5 * time.Second,
	}
	reply, err := transport.RoundTrip(request)
	if err != nil {
		return 0, nil, err
	}
	defer reply.Body.Close()
	if reply.StatusCode == http.StatusOK {
		return reply.StatusCode, nil, read(reply)
	}
	refusal, err = io.ReadAll(io.LimitReader(reply.Body, maxReceipt))
	return reply.StatusCode, refusal, err
}

// httpRefusal reads an error in any of the four shapes that Juju's handlers give it.
func httpRefusal(call string, status int, body []byte) error {
	var (
		bare   Refusal
		nested struct{ Error Refusal }
		flat   response
	)
	refusal := &Refusal{Message: strings.TrimSpace(string(body))}
	switch {
	case json.Unmarshal(body, &flat) == nil && flat.Error != "":
		refusal = &Refusal{Message: flat.Error, Code: flat.ErrorCode}
	case json.Unmarshal(body, &nested) == nil && nested.Error.Message != "":
		refusal = &nested.Error
	case json.Unmarshal(body, &bare) == nil:
		refusal = &bare
	}
	refusal.Call, refusal.Status = call, status
	refusal.Message = cmp.Or(refusal.Message, http.StatusText(status))
	if status == http.StatusBadGateway || status == http.StatusServiceUnavailable || status == http.StatusGatewayTimeout {
		// This is a gateway's answer, or that of a controller that is restarting.
		return &ReplyLost{errors.New(call + " was answered with " + http.StatusText(status))}
	}
	return refusal
}
