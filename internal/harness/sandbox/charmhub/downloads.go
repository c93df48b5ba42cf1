package charmhub

import (
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/charm"
)

// redirect sends a download on to the CDN, which for Charmhub is another host. Its URLs
// are taken to have a token, as the Snap Store's do. Status 302 is assumed.
func (c *Catalogue) redirect(w http.ResponseWriter, r *http.Request) {
	file := strings.TrimPrefix(r.URL.EscapedPath(), "/download/")
	http.Redirect(w, r, c.url+"/cdn/"+file+"?token=cdn-token", http.StatusFound)
}

func (c *Catalogue) serveArchive(w http.ResponseWriter, r *http.Request) {
	number, err := strconv.Atoi(r.PathValue("revision"))
	archive := c.archive(r.PathValue("name"), number)
	if err != nil || archive == nil {
		http.NotFound(w, r)
		return
	}
	c.serveFile(w, r, blobOf(archive))
}

func (c *Catalogue) archive(name string, number int) []byte {
	c.mu.Lock()
	defer c.mu.Unlock()
	if e := c.entries[name]; e != nil && e.revisions[number] != nil {
		return e.revisions[number].archive
	}
	return nil
}

func (c *Catalogue) serveResource(w http.ResponseWriter, r *http.Request) {
	revision, name, _ := strings.Cut(r.PathValue("resource"), "_")
	number, err := strconv.Atoi(revision)
	content, found := c.findResource(r.PathValue("type"), resourceID{r.PathValue("name"), name, number})
	switch {
	case err != nil || !found:
		http.NotFound(w, r)
	case r.PathValue("type") == charm.ImageResource:
		writeHeader(w, content)
		_, _ = io.Copy(w, content.section(0, content.size)) // A client that has gone needs no answer.
	default:
		c.serveFile(w, r, content)
	}
}

func (c *Catalogue) findResource(kind string, id resourceID) (blob, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	e := c.entries[id.charm]
	if e == nil || !e.hasResource(id.name, id.number) {
		return blob{}, false
	}
	content, _ := e.resourceContent(kind, id)
	return content, true
}

// Downloads returns how many downloads of archives and file resources have begun.
func (c *Catalogue) Downloads() int {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.downloads
}

// An outcome is how a download ends.
type outcome int

const (
	complete outcome = iota
	refused
	cut
	stalled
	corrupt
)

func (c *Catalogue) beginDownload(content blob) (outcome, Outage) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if take(&c.faults.Downloads.Count) {
		return refused, c.faults.Downloads
	}
	c.downloads++
	switch {
	case content.size == 0:
		return complete, Outage{} // It has no byte to lose or change.
	case take(&c.faults.Cut):
		return cut, Outage{}
	case take(&c.faults.Stall):
		return stalled, Outage{}
	case take(&c.faults.Corrupt):
		return corrupt, Outage{}
	}
	return complete, Outage{}
}

// serveFile ignores a Range header. Whether Charmhub heeds one is not known.
func (c *Catalogue) serveFile(w http.ResponseWriter, r *http.Request, content blob) {
	end, outage := c.beginDownload(content)
	if end == refused {
		outage.serve(w)
		return
	}
	writeHeader(w, content)
	switch end {
	case corrupt:
		c.send(w, r, content.corrupted())
	case cut:
		c.send(w, r, content.section(0, content.size/2))
		panic(http.ErrAbortHandler) // This is how net/http drops a connection.
	case stalled:
		c.send(w, r, content.section(0, content.size/2))
		<-r.Context().Done()
	default:
		c.send(w, r, content.section(0, content.size))
	}
}

func writeHeader(w http.ResponseWriter, content blob) {
	w.Header().Set("Content-Type", "application/octet-stream")
	w.Header().Set("Content-Length", strconv.FormatInt(content.size, 10))
}

// chunksPerSecond keeps a slow download moving evenly.
const chunksPerSecond = 20

// send writes a body at the catalogue's rate, until it ends or the client goes.
func (c *Catalogue) send(w http.ResponseWriter, r *http.Request, body io.Reader) {
	buffer := make([]byte, chunkSize)
	for http.NewResponseController(w).Flush() == nil {
		rate, chunk := c.currentFaults().Rate, buffer
		if rate > 0 {
			chunk = buffer[:min(chunkSize, max(1, rate/chunksPerSecond))]
		}
		n, _ := io.ReadFull(body, chunk) // A blob fails only at its end.
		if n == 0 || rate > 0 && !sleep(r, time.Duration(n)*time.Second/time.Duration(rate)) {
			return
		}
		if _, err := w.Write(chunk[:n]); err != nil {
			return
		}
	}
}
