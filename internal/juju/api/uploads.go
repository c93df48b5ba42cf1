package api

import (
	"context"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"hash"
	"io"
	"mime"
	"net/http"
	"net/url"
	"path"
	"path/filepath"
	"strconv"

	"github.com/juju-bundler/juju-bundler/internal/juju/rpc"
)

// UploadCharm adds a local charm's archive to the model, and returns its URL. The
// controller takes the next revision if the one given is in use.
func (c Client) UploadCharm(ctx context.Context, name string, revision int, archive io.ReadSeeker) (string, error) {
	sum, size, err := digest(sha256.New(), archive)
	if err != nil {
		return "", err
	}
	upload := rpc.Upload{
		Method: http.MethodPut, Path: path.Join("model-"+c.ModelUUID, "charms", name+"-"+sum[:7]), Body: archive, Size: size,
		Header: http.Header{"Content-Type": {"application/zip"}, "Juju-Curl": {fmt.Sprintf("local:%s-%d", name, revision)}},
	}
	receipt, err := c.Caller.Upload(ctx, upload)
	if isUnserved(err) && !c.Server.IsJuju4() {
		// Controllers from before 2024 take a charm only by POST.
		upload.Method, upload.Path = http.MethodPost, path.Join("model", c.ModelUUID, "charms")
		upload.Query = url.Values{"schema": {"local"}, "revision": {strconv.Itoa(revision)}, "series": {""}}
		receipt, err = c.Caller.Upload(ctx, upload)
	}
	if err != nil {
		return "", err
	}
	return uploadedURL(receipt)
}

func isUnserved(err error) bool {
	refusal, refused := errors.AsType[*rpc.Refusal](err)
	return refused && (refusal.Status == http.StatusNotFound || refusal.Status == http.StatusMethodNotAllowed)
}

func uploadedURL(receipt rpc.Receipt) (string, error) {
	if url := receipt.Header.Get("Juju-Curl"); url != "" {
		return url, nil
	}
	var body struct {
		URL string `json:"charm-url"`
	}
	if json.Unmarshal(receipt.Body, &body) != nil || body.URL == "" {
		return "", unreadable(rpc.UploadCall, "it has no charm URL")
	}
	return body.URL, nil
}

// ResourceUpload is the contents of a pending resource.
type ResourceUpload struct {
	Application, Name, PendingID string
	// Filename must have the extension that the charm declares. An image needs one too.
	Filename string
	Contents io.ReadSeeker
}

// UploadResource sends the contents of a pending resource.
func (c Client) UploadResource(ctx context.Context, r ResourceUpload) error {
	sum, size, err := digest(sha512.New384(), r.Contents)
	if err != nil {
		return err
	}
	filename := mime.BEncoding.Encode("utf-8", filepath.Base(r.Filename))
	_, err = c.Caller.Upload(ctx, rpc.Upload{
		Method: http.MethodPut, Path: c.resourcePath(r.Application, r.Name),
		Query: url.Values{"pendingid": {r.PendingID}}, Body: r.Contents, Size: size,
		Header: http.Header{
			"Content-Type":        {"application/octet-stream"},
			"Content-Sha384":      {sum},
			"Content-Disposition": {mime.FormatMediaType("form-data", map[string]string{"filename": filename})},
		},
	})
	return err
}

// DownloadResource copies the contents of the resource that an application has in use.
func (c Client) DownloadResource(ctx context.Context, application, name string, to io.Writer) error {
	return c.Caller.Download(ctx, c.resourcePath(application, name), to)
}

func (c Client) resourcePath(application, name string) string {
	return path.Join("model", c.ModelUUID, "applications", application, "resources", name)
}

// digest returns the hash, in hex, and the size of some contents.
func digest(h hash.Hash, contents io.Reader) (sum string, size int64, err error) {
	size, err = io.Copy(h, contents)
	return hex.EncodeToString(h.Sum(nil)), size, err
}
