# "make snap" derives its metadata from this file too.
name: juju-bundler
title: Juju Bundler
summary: Deploy Juju bundles onto the machines that you mean
description: |
  A Juju plugin that makes a model match a bundle. It shows where everything will
  land, checks all that it can before it changes anything, writes nothing when
  nothing differs, and removes nothing unasked.

  To run it as "juju bundler" with the juju snap, under that snap's permissions:

      sudo snap connect juju:jaas-plugin juju-bundler:jaas-plugin

  To run it as "juju-bundler", or with a juju that is not confined:

      sudo snap connect juju-bundler:dot-local-share-juju
license: AGPL-3.0
adopt-info: juju-bundler
base: core24
# It stays so until scripts/snap-smoke has passed on a host that runs snapd.
grade: devel
confinement: strict

platforms:
  amd64:
  arm64:

apps:
  juju-bundler:
    # Set no JUJU_DATA: the plugin finds the store through SNAP_REAL_HOME.
    command: bin/juju-bundler
    completer: share/juju-bundler/completion.bash
    plugs:
      - network
      - network-bind # for a port-forward to a controller inside Kubernetes
      - home
      - removable-media
      - desktop # for a login in a browser
      - dot-local-share-juju

plugs:
  # This is the juju snap's own plug. The plugin only reads the store.
  dot-local-share-juju:
    interface: personal-files
    write:
      - $HOME/.local/share/juju

slots:
  # The juju snap mounts this at the only place on its PATH that another snap can
  # fill. Under a "source" key, snapd would mount it one level down, off PATH.
  jaas-plugin:
    interface: content
    content: jaas-plugin
    read:
      - $SNAP/bin

parts:
  juju-bundler:
    plugin: nil
    source: .
    build-packages: [git]
    build-snaps: [go/1.26/stable]
    override-build: |
      version=$(scripts/version)
      craftctl set version="$version"
      scripts/stage-snap "$version" "$CRAFT_PART_INSTALL"
