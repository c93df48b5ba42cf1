package rpc

import (
	"cmp"
	"context"
	"io"
	"net/http"
	"strings"
)

// DownloadCall stands for a download wherever a call is named.
const DownloadCall = "a download"

// Download copies a file from the controller, as Upload sends one. It writes nothing
// if it is refused. An error of the writer's is returned as it is.
func (c *Conn) Download(ctx context.Context, path string, to io.Writer) error {
	out := &sink{to: to}
	request := Upload{Method: http.MethodGet, Path: path, Body: strings.NewReader("")}
	err := c.transfer(ctx, DownloadCall, request, func(reply *http.Response) error {
		_, err := io.Copy(out, reply.Body)
		return err
	})
	return cmp.Or(out.err, err)
}

// A sink keeps its writer's error, so that a full disk is not taken for a lost connection.
type sink struct {
	to  io.Writer
	err error
}

func (s *sink) Write(p []byte) (n int, _ error) {
	n, s.err = s.to.Write(p)
	return n, s.err
}
