// Package plan compares a bundle with a model and returns the changes that would
// make them agree, as plain values. It is pure. It also finds every problem that
// can be known beforehand, and lists the differences that it leaves alone.
//
// Build is a series of phases, each a function from values to values:
//
//	read      what the bundle wants, in the charms' own terms     wanted.go, options.go, relations.go
//	check     what the controller would refuse                    check*.go, capabilities.go
//	compare   the actions that close each gap                     compare*.go, units.go, unstated.go, unaccounted.go
//	remove    what may be pruned, and what goes with it           prune.go, ownership.go, namesakes.go, sources*.go,
//	                                                              removals.go, abandon.go, losses.go, consents.go, consumers.go
//	stage     which changes wait for others to be ready           stages.go, retire.go
//	record    what to write down before and afterwards            record*.go
//	order     which change waits for which                        order*.go
//
// Two steps are out of that order. What to prune is chosen before the checks, since a
// relation that goes makes room for another. Disabled commands are checked last,
// against the finished changes.
//
// Removal, in remove.go, has checks of its own, and then runs remove, record and order.
// What each phase does about secrets is in secrets*.go and order_secrets.go, about the model's
// own settings in *model_settings.go, and about a charm's actions in run_*.go and check_actions.go.
// scope.go picks the applications that a run deals with, and verdict.go judges a plan for diff.
//
// Once a change has been applied, its Receipt is planned again, in remaining*.go.
package plan
