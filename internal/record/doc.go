// Package record holds what Bundler remembers in a model, and the form in which
// the model's annotations store it. That form is released: every later release reads it.
//
// An entry's key is "bundler-" and then the text below, URL-escaped, with "." as "%2E".
// Its value is a JSON object with "version", and one member that is named like the
// key's first word and has these fields:
//
//	binding-ID-APPLICATION    a machine mapping: id, machine, hostname; the bundle's applications
//	                          there, and others; created, by Bundler; new, if made for a "new" entry
//	created-APPLICATION       application, and the machines made for its own slots. The
//	                          application * has those that a mapping has left
//	directive-MACHINE         machine, and its zone or MAAS directive
//	deployment-NAME           name, applications, charms, offers, saas, saas-urls, relations, secrets;
//	                          the grants that it made, each a secret and an application; the
//	                          model's settings that it states, each with what it is of, a pool's
//	                          attribute, and its value unless it is masked; from version 1, the
//	                          number of overlays
//	sources-of-NAME           deployment, or an unnamed bundle's applications; a list, each with its
//	sources-with-APPLICATION  kind (overlay, variable, or placeholder for a {} with nothing to
//	                          retire), name, and the objects and unit-counts that it supplied
//	sensitive-APPLICATION     application, and the names of its masked options and annotations.
//	                          The application * stands for all machines. The options of @model
//	                          are keys of the model's config, and POOL/ATTRIBUTE
//	floats-APPLICATION        application, and the float options that a refresh under way resets.
//	                          A masked one has an empty value
//	charm-URL                 a local charm's url and digest; copy-of, the name, revision and
//	                          track of the Charmhub charm that it is a copy of
//	intent-APPLICATION        an unfinished run: applications, machines seen, requests for machines,
//	                          units, bases, and whether every call was answered
//
// Each entry has the oldest version that can hold it: 1, 2, 3 for floats, 4 for grants,
// 5 for settings, or 6 for copy-of.
// A version 1 deployment guards only by its number of overlays, and remembers no masked
// value, until the next change rewrites it. Any other bundle records a new overlay or
// included value once, even if the model does not change.
//
// A digest covers the names, modes and contents of a charm's packed files, except
// "revision" and "version". It is "sha256:HEX", with "+dir" added for a directory. The
// first release packed directories with Juju's library, and added no "+dir". A digest
// without it still counts if it matches, or if the bundle names a .charm file.
//
// A lease has the key "lease-bundler-ID". It has the run, user, host and pid, when it
// expires by the controller's clock, and whether it is tentative. On Juju 4.0, a run's
// first lease comes with one named ID-trial, which shows whether the controller merges writes.
package record
