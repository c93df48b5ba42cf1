package site

import (
	"bytes"
	"errors"

	"gopkg.in/yaml.v3"
)

// Write returns a site file that names a model and a bundle, and maps the bundle's
// machines to hosts.
func Write(model, bundlePath string, hosts map[string]string) ([]byte, error) {
	var text bytes.Buffer
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	err := encoder.Encode(struct {
		Model  string            `yaml:"model"`
		Bundle string            `yaml:"bundle"`
		Hosts  map[string]string `yaml:"map-machines,omitempty"`
	}{model, bundlePath, hosts})
	err = errors.Join(err, encoder.Close())
	return text.Bytes(), err
}
