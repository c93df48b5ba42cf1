package charm

import (
	"bytes"
	// A reference with a digest is valid only if its hash is linked in.
	_ "crypto/sha256"
	_ "crypto/sha512"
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

// ValidateDockerRegistryPath checks a reference to an image, such as "ubuntu/redis:7".
func ValidateDockerRegistryPath(path string) error {
	_, err := reference.ParseNormalizedNamed(path)
	return err
}
