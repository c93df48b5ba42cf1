package controller

import (
	"database/sql"
	"database/sql/driver"
	"os"
	"path/filepath"

	"github.com/canonical/go-dqlite/v3/app"
	"github.com/mattn/go-sqlite3"
)

func init() { sql.Register(app.Driver, &sqliteDriver{}) }

// sqliteDriver makes SQLite behave as dqlite does: readers do not block the
// writer, and foreign keys are enforced. Nothing has to survive a crash.
type sqliteDriver struct{ sqlite3.SQLiteDriver }

func (d *sqliteDriver) Open(path string) (driver.Conn, error) {
	return d.SQLiteDriver.Open("file:" + path + "?_journal_mode=WAL&_sync=OFF&_foreign_keys=on&_busy_timeout=10000")
}

// Database opens a model's database, beside Juju's own connections to it.
func (*Controller) Database(modelUUID string) (*sql.DB, error) {
	path := filepath.Join(dataDir, "dqlite", modelUUID)
	if _, err := os.Stat(path); err != nil {
		return nil, err
	}
	return sql.Open(app.Driver, path)
}
