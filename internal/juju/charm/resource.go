package charm

import (
	"cmp"
	"crypto/sha512"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
)

// ResourceType says what a resource holds. It is spelt as on the wire.
type ResourceType string

// The types of resource.
const (
	TypeFile           ResourceType = "file"
	TypeContainerImage ResourceType = "oci-image"
)

// ResourceMeta is a resource that a charm declares.
type ResourceMeta struct {
	Name string
	Type ResourceType
	// Path is the name under which the charm is given a file.
	Path        string
	Description string
}

type resourceYAML struct {
	Type        string `yaml:"type"`
	Filename    string `yaml:"filename"`
	Description string `yaml:"description"`
}

func (doc resourceYAML) resource(name string) (ResourceMeta, error) {
	r := ResourceMeta{Name: name, Type: cmp.Or(ResourceType(doc.Type), TypeFile), Path: doc.Filename, Description: doc.Description}
	if r.Type != TypeFile && r.Type != TypeContainerImage {
		return ResourceMeta{}, fmt.Errorf("the type is file or oci-image, not %.80q", r.Type)
	}
	if r.Type == TypeFile && r.Path == "" {
		return ResourceMeta{}, errors.New("it has no filename")
	}
	return r, nil
}

// Fingerprint is the SHA-384 of a resource's contents.
type Fingerprint []byte

// GenerateFingerprint reads contents to their end.
func GenerateFingerprint(contents io.Reader) (Fingerprint, error) {
	sum := sha512.New384()
	if _, err := io.Copy(sum, contents); err != nil {
		return nil, err
	}
	return sum.Sum(nil), nil
}

// String returns the fingerprint in hex.
func (f Fingerprint) String() string { return hex.EncodeToString(f) }
