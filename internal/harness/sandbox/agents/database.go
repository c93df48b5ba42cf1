package agents

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/juju/mgo/v3"
	"github.com/juju/mgo/v3/bson"
)

// This file goes beneath Juju's state package, for what that has no call for.

func (m *Model) collection(name string) (c *mgo.Collection, release func()) {
	session := m.st.MongoSession().Copy()
	return session.DB("juju").C(name), session.Close
}

func (m *Model) documentID(key string) string { return m.st.ModelUUID() + ":" + key }

// documents matches the model's documents by ID, which is always indexed.
func (m *Model) documents() bson.M {
	return bson.M{"_id": bson.RegEx{Pattern: "^" + regexp.QuoteMeta(m.documentID(""))}}
}

// queuedCleanups returns a value that differs whenever the queue does, and is
// empty when the queue is.
func (m *Model) queuedCleanups() (string, error) {
	cleanups, release := m.collection("cleanups")
	defer release()
	var ids []string
	err := cleanups.Find(m.documents()).Distinct("_id", &ids)
	return strings.Join(ids, " "), err
}

// nextNumber returns what a sequence will give next.
func (m *Model) nextNumber(sequence string) (int, error) {
	sequences, release := m.collection("sequence")
	defer release()
	var doc struct{ Counter int }
	if err := sequences.FindId(m.documentID(sequence)).One(&doc); err != nil && !errors.Is(err, mgo.ErrNotFound) {
		return 0, fmt.Errorf("cannot read %s sequence: %w", sequence, err)
	}
	return doc.Counter, nil
}

// skipNumbers uses up n numbers of a sequence.
func (m *Model) skipNumbers(sequence string, n int) error {
	sequences, release := m.collection("sequence")
	defer release()
	_, err := sequences.UpsertId(m.documentID(sequence), bson.M{
		"$set": bson.M{"name": sequence, "model-uuid": m.st.ModelUUID()},
		"$inc": bson.M{"counter": n},
	})
	if err != nil {
		return fmt.Errorf("cannot advance %s sequence: %w", sequence, err)
	}
	return nil
}

// ageStatuses moves every status in the model into the past. Raising the
// revision makes Juju's watchers, and so its cache, take notice.
func (m *Model) ageStatuses(age time.Duration) error {
	statuses, release := m.collection("statuses")
	defer release()
	dated := m.documents()
	dated["updated"] = bson.M{"$gt": 0}
	_, err := statuses.UpdateAll(dated, bson.M{"$inc": bson.M{"updated": -age.Nanoseconds(), "txn-revno": 1}})
	return err
}

// dateUnitStatuses sets the time of a unit's agent and workload statuses.
// Setting them again would not do: Juju ignores a status that has not changed.
func (m *Model) dateUnitStatuses(unit string, since time.Time) error {
	statuses, release := m.collection("statuses")
	defer release()
	ids := []string{m.documentID("u#" + unit), m.documentID("u#" + unit + "#charm")}
	_, err := statuses.UpdateAll(
		bson.M{"_id": bson.M{"$in": ids}},
		bson.M{"$set": bson.M{"updated": since.UnixNano()}, "$inc": bson.M{"txn-revno": 1}},
	)
	return err
}
