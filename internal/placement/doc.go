// Package placement decides which machine of the model each of a bundle's
// machines is, and where each missing unit goes. It is pure: it does no I/O, and
// equal input gives equal output. Each phase is a function that returns new
// values, or fills in fields of its own. A function named check... only reports.
//
// There are two steps, because the machines decide which builds of the charms
// are needed, and the charms decide what new machines must be like:
//
//	MapMachines -> Mapping.Platforms -> (resolve the charms) -> PlaceUnits
//
// # The rules of machine mapping
//
// A bundle machine is decided by the first rule that applies. A rule returns a
// decision, which holds the machine and the rule's reasons for rejecting the
// other hosts. Those reasons are what --explain prints.
//
//	mapped      byMapEntry      rule_map.go       an entry of --map-machines names it
//	remembered  byRecord        rule_record.go    the model's record names it
//	existing    byEqualID       rule_existing.go  it has the same ID
//	inferred    byInference     rule_infer.go     the live units are there
//	auto        byEmptyMachine  rule_auto.go      it is empty, and fits best
//	recovered   byRecovery      rule_recover.go   an interrupted run made it
//	new         byNewMachine    rule_new.go       none of those, so it is to be made
//
// That is the order of precedence. byRecovery runs last, in PlaceUnits, as it must
// know what would be made, and it then overrules byNewMachine.
//
// Some entries of the map name no machine. "tag:" and "zone:" narrow what the later
// rules may choose, and the result is shown as "mapped". "new" is decided in byRecord,
// which keeps a machine that was made for it earlier. "maas:" for a host that the model
// lacks is decided in byMapEntry, as "new". A bundle machine that no unit is waiting
// for is left "unneeded".
//
// What fits best is in fit.go and choose.go, and where the live units point in
// inference.go. match.go says which live unit meets which placement, and
// destinations.go where each missing unit goes.
//
// # An example
//
// TestPackageExampleMapsAsItSays runs this. The bundle is
//
//	applications:
//	  db:  {charm: db, num_units: 3, to: [0, 1, 2]}
//	  web: {charm: web, num_units: 1, to: ["lxd:db/2"]}
//	machines: {0: {}, 1: {}, 2: {constraints: cores=4}}
//
// and the model, which has no record, is
//
//	machines:
//	  4: {name: node-4, units: [db/0]}
//	  5: {name: node-5, units: [db/1]}
//	  6: {name: node-6, hardware: cores=2}
//	  7: {name: node-7, hardware: cores=8}
//
// The flag is --map-machines 0=node-4,auto. MapMachines goes as follows.
//
//  1. newInput gives each unit that the bundle wants a slot: three for db, and one
//     for web, which is beside db's third. So bundle machines 0 and 1 each have a
//     demand of one db, and 2 has a demand of one db and one web in a container.
//  2. byMapEntry decides that 0 is machine 4. byRecord and byEqualID find nothing.
//  3. byInference has one host with a unit that nothing accounts for: machine 5. It
//     suits 1 and 2 equally, but the choice decides where web goes. So it is an
//     error, whose hint is to add 1=node-5. With that entry, step 2 decides 1 too.
//  4. matchUnits puts db/0 and db/1 in db's first two slots. Two slots stay free.
//  5. draftDestinations adds a unit for each: db on bundle machine 2, which has no
//     machine yet, and web in a new container there.
//  6. byEmptyMachine rejects machine 6, which has 2 of 4 cores, and decides that 2
//     is machine 7. byNewMachine has nothing left to decide.
//
// Platforms then says that db needs the base that it runs on already, and that
// web needs machine 7's architecture and prefers its base. In PlaceUnits,
//
//  7. specifyMachines gives the container the base of web's charm.
//  8. byRecovery finds no interrupted run, and the checks find nothing wrong.
//  9. toLayout returns it all as plain values.
package placement
