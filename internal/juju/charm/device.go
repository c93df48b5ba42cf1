package charm

import (
	"errors"
	"fmt"
)

// DeviceType is a kind of device, such as "gpu" or "nvidia.com/gpu".
type DeviceType string

// Device is hardware that a charm asks of Kubernetes.
type Device struct {
	Name        string
	Description string
	Type        DeviceType
	CountMin    int64
	CountMax    int64
}

type deviceYAML struct {
	Description string           `yaml:"description"`
	Type        string           `yaml:"type"`
	CountMin    *quotable[int64] `yaml:"countmin"`
	CountMax    *quotable[int64] `yaml:"countmax"`
}

func (doc deviceYAML) device(name string) (Device, error) {
	d := Device{Name: name, Description: doc.Description, Type: DeviceType(doc.Type), CountMin: 1, CountMax: 1}
	if doc.CountMin != nil {
		d.CountMin = doc.CountMin.value
	}
	if doc.CountMax != nil {
		d.CountMax = doc.CountMax.value
	}
	switch {
	case d.Type == "":
		return Device{}, errors.New("it has no type")
	case d.CountMin < 0:
		return Device{}, errors.New("countmin is negative")
	case d.CountMax < d.CountMin:
		return Device{}, fmt.Errorf("countmax is %d, which is less than its countmin of %d", d.CountMax, d.CountMin)
	}
	return d, nil
}
