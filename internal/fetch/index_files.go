package fetch

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"regexp"

	"gopkg.in/yaml.v3"

	"github.com/juju-bundler/juju-bundler/internal/bundle/yamltree"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/filter"
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/render"
)

// The files that describe the folder.
const (
	OverlayName = "overlay.yaml"
	ImagesName  = "images.txt"
)

// The overlay begins with the checksums of its own text and of the list of images. They
// tell a file that a fetch may replace from one that the operator has written or changed.
const headerFormat = "# Written by juju bundler fetch. Give it as an overlay, and do not edit it.\n# Checksums: %s %s\n"

var headerPattern = regexp.MustCompile(`^#.*\n# Checksums: (\w+) (\w+)\n`)

func checksum(data []byte) string { return fmt.Sprintf("%.8x", sha256.Sum256(data)) }

// IsOverlay reports whether a fetch, to whichever folder, wrote the file at a path, and nobody has changed it.
func IsOverlay(path string) bool {
	// This reads no pipe, whose contents would then be lost.
	text, _ := yamltree.Origin{}.ReadFile(path, yamltree.MaxFileSize)
	_, intact := readHeader(text)
	return intact
}

func readHeader(overlay []byte) (imagesSum string, intact bool) {
	header := headerPattern.FindSubmatch(overlay)
	if header == nil {
		return "", false
	}
	return string(header[2]), checksum(overlay[len(header[0]):]) == string(header[1])
}

// oldIndex is what the last fetch wrote. It is zero if there was none.
type oldIndex struct {
	overlay      []byte
	imagesSum    string
	Applications map[string]struct{}
}

// readIndex returns an error if there is an overlay, and it may not be replaced.
func (f *Folder) readIndex() (old oldIndex, _ error) {
	text, has, err := f.read(OverlayName)
	if !has {
		return old, err
	}
	imagesSum, intact := readHeader(text)
	if !intact {
		return old, errInTheWay
	}
	old.overlay, old.imagesSum = text, imagesSum
	return old, yaml.Unmarshal(text, &old)
}

// writeIndex leaves a file that is right as it is.
func (f *Folder) writeIndex(x index, old oldIndex) diag.List {
	body, problems := render.Overlay(x.overlay, x.fetchedFor)
	var images []byte
	for _, line := range natural.All(x.images) {
		images = fmt.Appendln(images, line)
	}
	// This goes first. If the run ends between the two, the next finds it as it would write it.
	if problems = append(problems, f.failure(ImagesName, f.writeImages(images, old))...); problems.Errors() > 0 {
		return problems
	}
	if text := append(fmt.Appendf(nil, headerFormat, checksum(body), checksum(images)), body...); !bytes.Equal(text, old.overlay) {
		problems = append(problems, f.failure(OverlayName, f.writeBytes(OverlayName, 0o666, text))...)
	}
	// The folder may have been meant for another bundle, or for all of this one.
	if dropped := filter.Without(natural.Keys(old.Applications), natural.Keys(x.overlay.Applications)); len(dropped) > 0 {
		problems.Warn(diag.Pos{}, diag.OverlayLostApplications{Applications: dropped})
	}
	return problems
}

func (f *Folder) writeImages(text []byte, old oldIndex) error {
	there, has, err := f.read(ImagesName)
	switch {
	case err != nil || (has && bytes.Equal(there, text)):
		return err
	case has && checksum(there) != old.imagesSum:
		return errInTheWay
	}
	return f.writeBytes(ImagesName, 0o666, text)
}
