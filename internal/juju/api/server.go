package api

import (
	"fmt"
	"slices"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/juju/version"
)

// spoken lists the versions of each facade that the calls are written for, newest
// first. No version of Application in Juju 2.9 is among them.
var spoken = map[string][]int{
	"Action":            {7},
	"Annotations":       {2},
	"Application":       {22, 20, 19, 17},
	"ApplicationOffers": {5, 4},
	"Block":             {2},
	"Bundle":            {6},
	"Charms":            {7, 6},
	"Client":            {8, 7, 6},
	"MachineManager":    {10},
	"ModelConfig":       {3},
	"ModelManager":      {10, 9},
	"Resources":         {3},
	"Secrets":           {2},
	"Spaces":            {6},
	"Storage":           {7, 6},
	"Subnets":           {5},
	"UserManager":       {3},
}

// spokenOnJuju4 adds to those. Juju 3 may give the same numbers to other shapes.
var spokenOnJuju4 = map[string][]int{
	"ApplicationOffers": {6},
	"MachineManager":    {11},
	"ModelConfig":       {4},
	"ModelManager":      {11},
}

// Server is what a controller says of itself at login.
type Server struct {
	Version version.Number
	// Facades holds the versions that it offers, by name.
	Facades map[string][]int
}

// IsJuju4 decides the differences that no facade's version reflects.
func (s Server) IsJuju4() bool { return s.Version.Major >= 4 }

// FacadeVersion returns the newest version that both sides speak, or 0.
func (s Server) FacadeVersion(facade string) int {
	versions := spoken[facade]
	if s.IsJuju4() {
		versions = slices.Concat(spokenOnJuju4[facade], versions)
	}
	for _, v := range versions {
		if slices.Contains(s.Facades[facade], v) {
			return v
		}
	}
	return 0
}

// Require returns an error that names those of the facades that cannot be called.
func (s Server) Require(facades ...string) error {
	var missing []string
	for _, facade := range facades {
		if s.FacadeVersion(facade) == 0 {
			missing = append(missing, facade)
		}
	}
	if len(missing) == 0 {
		return nil
	}
	return fmt.Errorf("the controller runs Juju %s, and offers no version of the %s API that this release of Bundler speaks",
		s.Version, strings.Join(missing, " or "))
}

// MayReplaceAnnotations reports whether Annotate may delete every key that it is not given.
// Juju did so while 4.0 was being written, and 4.1 was seen to merge.
func (s Server) MayReplaceAnnotations() bool { return s.Version.Major == 4 && s.Version.Minor == 0 }

// TellsStorageDirectives reports whether StorageDirectives can be called.
func (s Server) TellsStorageDirectives() bool { return s.FacadeVersion("Application") >= 22 }

// UpdatesStorageDirectives reports whether UpdateStorageDirectives can be called. Juju 4
// has the call, and answers that it is not implemented.
func (s Server) UpdatesStorageDirectives() bool { return s.TellsStorageDirectives() && !s.IsJuju4() }
