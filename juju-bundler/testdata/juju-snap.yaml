# What the plugin's snap relies on in the juju snap, as of Juju 3.6.11. This is a
# summary in the form of a snap's metadata, and not Juju's own recipe.
name: juju
apps:
  juju:
    environment:
      # Of these, another snap can fill only the third.
      PATH: $SNAP/bin:$SNAP/usr/bin:$SNAP/opt/jaas/bin:/snap/bin:$PATH
plugs:
  jaas-plugin:
    interface: content
    content: jaas-plugin
    target: $SNAP/opt/jaas/bin
  dot-local-share-juju:
    interface: personal-files
    write:
      - $HOME/.local/share/juju
