// Package converge takes a bundle all the way to a model: it reads, plans, gets
// approval, applies and waits, and after an interruption reads and plans again.
// The other packages each do one of those steps, and know nothing of their order.
//
// One round of Session.Apply is:
//
//	read      a model in which nothing that matters is in motion    fresh.go, read.go, arrivals.go
//	plan      map machines, resolve charms, place units, compare    plan.go
//	approve   show the plan, and ask if it needs a yes              approve.go
//	lease     keep other hosts out, and then read and plan again    lease.go
//	apply     run the changes, and the charms' actions              apply.go, actions.go, tasks.go
//	check     read back what was changed, and count what appeared   readback.go, receipts.go, count.go
//
// persist.go starts a new round after a fault. A saved plan, in reviewed.go, stands
// for the yes. Session.Wait, and the waits inside a plan, are in wait.go and watch.go.
// Preview, Export and PinRevisions only read.
//
// A Site, in site*.go, puts the sessions of several models in order.
package converge
