package fetch

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"

	"gopkg.in/yaml.v3"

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
const headerFormat = "# Written by juju bundler fetch. Give it as the last overlay, and do not edit it.\n# Checksums: %s %s\n"

var headerPattern = regexp.MustCompile(`^#.*\n# Checksums: (\w+) (\w+)\n`)

func checksum(data []byte) string { return fmt.Sprintf("%.8x", sha256.Sum256(data)) }

// indexFile is the text of overlay.yaml or images.txt.
type indexFile struct {
	name string
	text []byte
	// isOurs reports whether a fetch wrote what is there now.
	isOurs func(old []byte) bool
}

func (f *Folder) writeIndex(x index) diag.List {
	body, problems := render.Bundle(x.overlay, false)
	if len(x.overlay.Applications) == 0 {
		// An empty file would count as an overlay that was lost.
		body = []byte("{}\n")
	}
	var images []byte
	for _, line := range natural.All(x.images) {
		images = fmt.Appendln(images, line)
	}
	// An error here comes again below.
	old, _, _ := f.read(OverlayName)
	sums := headerPattern.FindSubmatch(old)
	files := []indexFile{
		// This goes first. If the run ends between the two, the next finds it as it would write it.
		{ImagesName, images, func(old []byte) bool { return sums != nil && checksum(old) == string(sums[2]) }},
		{OverlayName, append(fmt.Appendf(nil, headerFormat, checksum(body), checksum(images)), body...), func(old []byte) bool {
			return sums != nil && checksum(old[len(sums[0]):]) == string(sums[1])
		}},
	}
	var outdated []indexFile
	for _, file := range files {
		current, err := f.isCurrent(file)
		if problems = append(problems, f.failure(file.name, err)...); !current {
			outdated = append(outdated, file)
		}
	}
	for _, file := range outdated {
		if problems.Errors() == 0 {
			problems = append(problems, f.failure(file.name, f.writeBytes(file.name, 0o666, file.text))...)
		}
	}
	if problems.Errors() > 0 {
		return problems
	}
	return slices.Concat(problems, warnOfDropped(old, x))
}

// isCurrent returns an error if the file differs, and may not be replaced.
func (f *Folder) isCurrent(file indexFile) (bool, error) {
	old, has, err := f.read(file.name)
	current := has && bytes.Equal(old, file.text)
	if has && !current && !file.isOurs(old) {
		err = errInTheWay
	}
	return current, err
}

// warnOfDropped catches a folder that was meant for another bundle, or for all of this one.
func warnOfDropped(oldOverlay []byte, x index) (problems diag.List) {
	var old struct{ Applications map[string]struct{} }
	_ = yaml.Unmarshal(oldOverlay, &old) // A fetch wrote it.
	if dropped := filter.Without(natural.Keys(old.Applications), natural.Keys(x.overlay.Applications)); len(dropped) > 0 {
		problems.Warn(diag.Pos{}, diag.OverlayLostApplications{Applications: dropped})
	}
	return problems
}
