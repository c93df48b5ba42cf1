package hub

import (
	"bytes"
	"context"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/charms"
	"github.com/juju-bundler/juju-bundler/internal/juju/charmhub"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
)

// ErrWrongHash is the error of contents that are not what Charmhub lists.
var ErrWrongHash = errors.New("its hash is not the one that Charmhub lists")

// File is an archive or a resource, as Charmhub lists it.
type File struct{ listed charmhub.File }

// Size is in bytes.
func (f File) Size() int64 { return f.listed.Size }

// Copy copies contents to their end, and fails unless they were the file's.
func (f File) Copy(to io.Writer, contents io.Reader) error {
	sum, want := sha256.New(), f.listed.SHA256
	if want == "" {
		sum, want = sha512.New384(), f.listed.SHA384
	}
	if f.Size() > 0 {
		// A server that never stops must not fill the disk.
		contents = io.LimitReader(contents, f.Size()+1)
	}
	_, err := io.Copy(io.MultiWriter(to, sum), contents)
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF):
		return errors.New("the download was cut off")
	case err == nil && !strings.EqualFold(hex.EncodeToString(sum.Sum(nil)), want):
		return ErrWrongHash
	}
	return err
}

// Download writes a file as it arrives. After an error, what was written is not to be used.
func (s *Store) Download(ctx context.Context, f File, to io.Writer) error {
	var body io.ReadCloser
	err := s.patience.try(ctx, func() (err error) {
		body, err = charmhub.Open(ctx, f.listed.URL)
		return err
	})
	if err != nil {
		return err
	}
	defer body.Close()
	return f.Copy(to, body)
}

// ImageDetails downloads the file of an image resource. It is not held to its hash, since a
// mirror writes its own registry into it. The digest inside is what pins the image.
func (s *Store) ImageDetails(ctx context.Context, f File) (details []byte, err error) {
	err = s.patience.try(ctx, func() error {
		details, err = charmhub.Download(ctx, f.listed.URL)
		return err
	})
	return details, err
}

// Archive returns that of a charm which the store has resolved.
func (s *Store) Archive(ref model.CharmRef) File {
	return File{s.revisionOf(ref).Archive}
}

// ResourceFiles finds some revisions of a charm's resources, by name.
func (s *Store) ResourceFiles(ctx context.Context, ref model.CharmRef, revisions map[string]int) (map[string]File, error) {
	q := charmhub.Query{Name: ref.Name, Revision: &ref.Revision}
	for name, revision := range natural.All(revisions) {
		q.Resources = append(q.Resources, charmhub.ResourceRevision{Name: name, Revision: revision})
	}
	if len(q.Resources) == 0 {
		return nil, nil
	}
	found, err := s.lookUp(ctx, q)
	if err != nil {
		return nil, fmt.Errorf("cannot find the resources of %s in Charmhub: %w", ref.Name, err)
	}
	listed := map[charmhub.ResourceRevision]charmhub.File{}
	for _, r := range found.Resources {
		listed[r.ResourceRevision] = r.File
	}
	files := map[string]File{}
	for _, wanted := range q.Resources {
		file, has := listed[wanted]
		if !has {
			return nil, fmt.Errorf("cannot find revision %d of resource %s in Charmhub", wanted.Revision, wanted.Name)
		}
		files[wanted.Name] = File{file}
	}
	return files, nil
}

// Bundle is a bundle that has been downloaded.
type Bundle struct {
	Name     string
	Revision int
	Archive  []byte
}

// Bundle finds and downloads a bundle.
func (s *Store) Bundle(ctx context.Context, q charms.Query) (Bundle, error) {
	found, _, err := s.find(ctx, q)
	if err != nil {
		return Bundle{}, err
	}
	if !found.IsBundle() {
		return Bundle{}, fmt.Errorf("%s is a charm, not a bundle; use juju download for a charm", q.Name)
	}
	var archive bytes.Buffer
	if err := s.Download(ctx, File{found.Archive}, &archive); err != nil {
		return Bundle{}, fmt.Errorf("cannot download bundle %s: %w", q.Name, err)
	}
	return Bundle{Name: q.Name, Revision: found.Number, Archive: archive.Bytes()}, nil
}
