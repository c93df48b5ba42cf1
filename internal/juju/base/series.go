package base

import "fmt"

// KubernetesSeries is the series by which an older charm says that it runs on Kubernetes.
const KubernetesSeries = "kubernetes"

var bySeries = map[string]Base{
	"precise":  ubuntu("12.04"),
	"quantal":  ubuntu("12.10"),
	"raring":   ubuntu("13.04"),
	"saucy":    ubuntu("13.10"),
	"trusty":   ubuntu("14.04"),
	"utopic":   ubuntu("14.10"),
	"vivid":    ubuntu("15.04"),
	"wily":     ubuntu("15.10"),
	"xenial":   ubuntu("16.04"),
	"yakkety":  ubuntu("16.10"),
	"zesty":    ubuntu("17.04"),
	"artful":   ubuntu("17.10"),
	"bionic":   ubuntu("18.04"),
	"cosmic":   ubuntu("18.10"),
	"disco":    ubuntu("19.04"),
	"eoan":     ubuntu("19.10"),
	"focal":    ubuntu("20.04"),
	"groovy":   ubuntu("20.10"),
	"hirsute":  ubuntu("21.04"),
	"impish":   ubuntu("21.10"),
	"jammy":    ubuntu("22.04"),
	"kinetic":  ubuntu("22.10"),
	"lunar":    ubuntu("23.04"),
	"mantic":   ubuntu("23.10"),
	"noble":    ubuntu("24.04"),
	"oracular": ubuntu("24.10"),
	"plucky":   ubuntu("25.04"),
	"questing": ubuntu("25.10"),
	"resolute": ubuntu("26.04"),
	"centos7":  {OS: "centos", Channel: Channel{Track: "7", Risk: stable}},
	"centos9":  {OS: "centos", Channel: Channel{Track: "9", Risk: stable}},
}

// GetBaseFromSeries returns the base that a series, such as jammy, is the older
// name for. KubernetesSeries names no system, and is an error here.
func GetBaseFromSeries(series string) (Base, error) {
	b, known := bySeries[series]
	if !known {
		return Base{}, fmt.Errorf("unknown series %q", series)
	}
	return b, nil
}

// LegacyKubernetesBase returns the base that Juju gives a charm of KubernetesSeries.
func LegacyKubernetesBase() Base {
	return ubuntu("20.04")
}
