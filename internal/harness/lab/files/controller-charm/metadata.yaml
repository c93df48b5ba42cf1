name: juju-controller
summary: Stands in for the controller's charm
description: It has the options that bootstrap sets, and does nothing.
