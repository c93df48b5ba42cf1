package charm

import (
	"bytes"
	"fmt"

	// A reference with a digest is valid only if its hash is linked in.
	_ "crypto/sha256"
	"crypto/sha512"
	"encoding/json"
	"errors"

	"github.com/distribution/reference"
	"gopkg.in/yaml.v2"
)

// DockerImageDetails is the contents of an image resource: where the image is, and
// how to log in there.
//
// A fingerprint covers the encoded bytes. So the order of the fields, and which are
// left out when empty, must stay as Juju's client has them.
type DockerImageDetails struct {
	RegistryPath  string `json:"ImageName" yaml:"registrypath"`
	Auth          string `json:"auth,omitempty" yaml:"auth,omitempty"`
	Username      string `json:"username" yaml:"username"`
	Password      string `json:"password" yaml:"password"`
	Email         string `json:"email,omitempty" yaml:"email,omitempty"`
	IdentityToken string `json:"identitytoken,omitempty" yaml:"identitytoken,omitempty"`
	RegistryToken string `json:"registrytoken,omitempty" yaml:"registrytoken,omitempty"`
	Repository    string `json:"repository,omitempty" yaml:"repository,omitempty"`
	ServerAddress string `json:"serveraddress,omitempty" yaml:"serveraddress,omitempty"`
	Region        string `json:"region,omitempty" yaml:"region,omitempty"`
}

// UnmarshalDockerResource reads an image's details as JSON, or else as YAML. It
// does not check them.
func UnmarshalDockerResource(data []byte) (DockerImageDetails, error) {
	var details DockerImageDetails
	if json.Unmarshal(bytes.TrimPrefix(data, []byte("\uFEFF")), &details) == nil {
		return details, nil
	}
	details = DockerImageDetails{}
	if yaml.Unmarshal(data, &details) != nil {
		// The parser's own message could quote a password.
		return DockerImageDetails{}, errors.New("the image's details are neither JSON nor YAML")
	}
	return details, nil
}

// ImageIn reads an image's details, and reports whether they name a valid image.
func ImageIn(data []byte) (_ DockerImageDetails, valid bool) {
	details, err := UnmarshalDockerResource(data)
	return details, err == nil && ValidateDockerRegistryPath(details.RegistryPath) == nil
}

// Encode returns what Juju's client uploads for an image.
func (d DockerImageDetails) Encode() []byte {
	data, _ := yaml.Marshal(d) // Strings always encode.
	return data
}

// JSONFingerprint is the one that some controllers report, in place of that of what was uploaded.
func (d DockerImageDetails) JSONFingerprint() string {
	data, _ := json.Marshal(d) // Strings always encode.
	return fmt.Sprintf("%x", sha512.Sum384(data))
}

// HasFingerprint reports whether an upload of these details could have a fingerprint, in hex.
func (d DockerImageDetails) HasFingerprint(fingerprint string) bool {
	return fingerprint == fmt.Sprintf("%x", sha512.Sum384(d.Encode())) || fingerprint == d.JSONFingerprint()
}

// IsBareReference reports whether the details hold nothing but where the image is.
func (d DockerImageDetails) IsBareReference() bool {
	return d == DockerImageDetails{RegistryPath: d.RegistryPath}
}

// ValidateDockerRegistryPath checks a reference to an image, such as "ubuntu/redis:7".
func ValidateDockerRegistryPath(path string) error {
	_, err := reference.ParseNormalizedNamed(path)
	return err
}
