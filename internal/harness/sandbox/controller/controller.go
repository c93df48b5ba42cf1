// Package controller runs Juju's own API server and state on MongoDB.
//
// Juju exports them only as a test fixture, JujuConnSuite, which changes the
// environment and many globals. So a process can run one controller, once.
package controller

import (
	"crypto/tls"
	"errors"
	"fmt"
	"log"
	"net"
	"os"
	"strconv"
	"sync"
	"time"

	"github.com/juju/juju/api"
	"github.com/juju/juju/environs/config"
	jujutesting "github.com/juju/juju/juju/testing"
	"github.com/juju/juju/pki"
	coretesting "github.com/juju/juju/testing"
	jujuversion "github.com/juju/juju/version"
	"github.com/juju/loggo"
	"github.com/juju/mgo/v3"
	"github.com/juju/mgo/v3/bson"
	mgotesting "github.com/juju/mgo/v3/testing"
	"github.com/juju/names/v5"
	gc "gopkg.in/check.v1"
)

// The administrator's login.
const (
	AdminUser     = "admin"
	AdminPassword = jujutesting.AdminSecret
)

// Controller is a running API server with its database.
type Controller struct {
	suite     *jujutesting.JujuConnSuite
	clientTLS *tls.Config
	admin     api.Connection
	creating  sync.Mutex // Held while a model or user is created.
}

// Start starts the mongod named by JUJU_MONGOD and bootstraps a controller on
// it. Models use charmhubURL unless they are given another. Files go in the
// temporary directory, and are the caller's to remove.
func Start(charmhubURL string) (*Controller, error) {
	if err := startMongo(); err != nil {
		return nil, fmt.Errorf("cannot start mongod: %w", err)
	}
	c, err := bootstrap(charmhubURL)
	if err != nil {
		mgotesting.MgoServer.Destroy()
		return nil, fmt.Errorf("cannot start controller: %w", err)
	}
	return c, nil
}

// Stop kills mongod. The API server cannot outlive that for long, so the
// process should exit.
func (c *Controller) Stop() { mgotesting.MgoServer.Destroy() }

// Addr is the API server's address.
func (c *Controller) Addr() string {
	return net.JoinHostPort("127.0.0.1", strconv.Itoa(c.suite.ControllerConfig.APIPort()))
}

// UUID identifies the controller.
func (c *Controller) UUID() string { return c.suite.ControllerConfig.ControllerUUID() }

// Version is Juju's.
func (*Controller) Version() string { return jujuversion.Current.String() }

// Cloud names the cloud whose machines are simulated.
func (*Controller) Cloud() string { return string(Machines) }

// CACert is the PEM certificate that clients must trust.
func (c *Controller) CACert() string { return coretesting.CACert }

// Certificate is the API server's own, with its key.
func (c *Controller) Certificate() tls.Certificate { return *coretesting.ServerTLSCert }

// ClientTLS is the configuration for dialling the API server.
func (c *Controller) ClientTLS() *tls.Config { return c.clientTLS.Clone() }

func startMongo() error {
	server := mgotesting.MgoServer
	server.EnableReplicaSet = true
	// Juju's tests use the same: the default of 5ms is too short on a busy host.
	server.MaxTransactionLockRequestTimeout = 20 * time.Millisecond
	server.Params = []string{
		"--wiredTigerCacheSizeGB", "1",
		"--setParameter", "diagnosticDataCollectionEnabled=false",
	}
	return server.Start(nil)
}

func bootstrap(charmhubURL string) (*Controller, error) {
	suite := &jujutesting.JujuConnSuite{
		ConfigAttrs: map[string]any{config.CharmHubURLKey: charmhubURL},
		// Each model gets a capped collection of this size for its logs.
		ControllerConfigAttrs: map[string]any{"model-logs-size": "1M"},
	}
	// The fixture swaps in a well-known key, which only a test binary may use.
	pki.DefaultKeyProfile = pki.ECDSAP256
	if err := setUp(suite); err != nil {
		return nil, err
	}
	if err := resetLogging(); err != nil {
		return nil, err
	}
	pool, err := api.CreateCertPool(coretesting.CACert)
	if err != nil {
		return nil, err
	}
	c := &Controller{suite: suite, clientTLS: api.NewTLSConfig(pool)}
	info := &api.Info{Addrs: []string{c.Addr()}, CACert: c.CACert(), Tag: names.NewUserTag(AdminUser), Password: AdminPassword}
	if c.admin, err = api.Open(info, api.DialOpts{}); err != nil {
		return nil, fmt.Errorf("cannot log in: %w", err)
	}
	// The fixture's 10 MB oplog can wrap before a busy watcher has read it.
	grow := bson.D{{Name: "replSetResizeOplog", Value: 1}, {Name: "size", Value: 990.0}}
	if err := suite.State.MongoSession().Run(grow, nil); err != nil {
		return nil, fmt.Errorf("cannot grow oplog: %w", err)
	}
	defaults := map[string]any{config.CharmHubURLKey: charmhubURL}
	if err := suite.State.UpdateModelConfigDefaultValues(defaults, nil, nil); err != nil {
		return nil, fmt.Errorf("cannot set model defaults: %w", err)
	}
	return c, c.addClouds()
}

// A harness is a gocheck suite whose one test sets the fixture up and never
// ends, since gocheck would then delete the fixture's directories.
type harness struct {
	suite *jujutesting.JujuConnSuite
	ready chan struct{}
}

// TestServe is run by gocheck.
func (h *harness) TestServe(c *gc.C) {
	h.suite.SetUpSuite(c)
	h.suite.SetUpTest(c)
	close(h.ready)
	select {}
}

func setUp(suite *jujutesting.JujuConnSuite) error {
	h := &harness{suite: suite, ready: make(chan struct{})}
	failed := make(chan *gc.Result, 1)
	go func() { failed <- gc.Run(h, &gc.RunConf{Output: log.Writer()}) }()
	select {
	case <-h.ready:
		return nil
	case result := <-failed:
		return errors.New(result.String())
	}
}

// resetLogging undoes the fixture's, which keeps every debug line in memory
// and counts every database operation under one lock.
func resetLogging() error {
	mgo.SetStats(false)
	loggo.ResetLogging()
	if err := loggo.RegisterWriter(loggo.DefaultWriterName, loggo.NewSimpleWriter(os.Stderr, loggo.DefaultFormatter)); err != nil {
		return err
	}
	// The two exceptions warn on every call that there is no controller machine,
	// and that the dummy provider does not know Kubernetes settings.
	return loggo.ConfigureLoggers("<root>=WARNING;juju.apiserver.common=ERROR;juju.environs.config=ERROR")
}
