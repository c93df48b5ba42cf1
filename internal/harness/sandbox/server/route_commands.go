package server

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/juju/gnuflag"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/route"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/store"
)

func routeCommands() []command {
	return []command{
		{"route", 0, 0, openRoute},
		{"proxy", 0, 0, openProxy},
		{"cluster", 0, 0, changeCluster},
		{"routes", 0, 0, printRouteEvents},
	}
}

func openRoute(flags *gnuflag.FlagSet) action {
	var r route.Route
	flags.Var(parsed(&r.Hang, natural), "hang", "")
	flags.Var(parsed(&r.Dead, natural), "dead", "")
	flags.BoolVar(&r.IPv6, "ipv6", false, "")
	flags.StringVar(&r.Prefix, "prefix", "", "")
	flags.StringVar(&r.Host, "host", "", "")
	flags.BoolVar(&r.DNSCache, "dns-cache", false, "")
	flags.StringVar(&r.PublicCAFile, "public-ca", "", "")
	flags.StringVar(&r.PublicHostname, "public-hostname", "", "")
	flags.BoolVar(&r.Impostor, "impostor", false, "")
	flags.BoolVar(&r.Kubernetes, "kubernetes", false, "")
	flags.BoolVar(&r.NoCA, "no-ca", false, "")
	return func(_ context.Context, c *call) error {
		if r.PublicCAFile != "" {
			r.PublicCAFile = c.path(r.PublicCAFile)
		}
		entry := c.session.shared.details()
		if err := c.session.routes.Open(r, c.session.routeEnd(), &entry); err != nil {
			return fmt.Errorf("cannot open route: %w", err)
		}
		c.store = &store.Contents{Dir: c.request.Store, Controllers: map[string]store.Controller{store.ControllerName: entry}}
		return nil
	}
}

func openProxy(flags *gnuflag.FlagSet) action {
	var p route.Proxy
	flags.Var(parsed(&p.Credentials, userAndPassword), "auth", "")
	flags.BoolVar(&p.Deny, "deny", false, "")
	return func(_ context.Context, c *call) error {
		url, err := c.session.routes.OpenProxy(p, c.session.routeEnd())
		if err != nil {
			return fmt.Errorf("cannot open proxy: %w", err)
		}
		c.println(url)
		return nil
	}
}

func userAndPassword(text string) (string, error) {
	if !strings.Contains(text, ":") {
		return "", errors.New("want USER:PASSWORD")
	}
	return text, nil
}

func changeCluster(flags *gnuflag.FlagSet) action {
	restartPod := flags.Bool("restart-pod", false, "")
	noPod := flags.Bool("no-pod", false, "")
	revokeToken := flags.Bool("revoke-token", false, "")
	return func(_ context.Context, c *call) error {
		cluster := c.session.routes.Cluster()
		switch {
		case cluster == nil:
			return errors.New(`cannot find a cluster: run "sandbox route --kubernetes" first`)
		case *restartPod && *noPod:
			return errors.New("cannot change cluster: --restart-pod and --no-pod exclude each other")
		}
		// The token goes first, or a client could reconnect in between.
		if *revokeToken {
			cluster.RevokeToken()
		}
		if *restartPod {
			cluster.RestartPod()
		}
		if *noPod {
			cluster.RemovePod()
		}
		return nil
	}
}

func printRouteEvents(flags *gnuflag.FlagSet) action {
	reset := flags.Bool("reset", false, "")
	return func(_ context.Context, c *call) error {
		for _, event := range c.session.routes.Events(*reset) {
			c.println(event)
		}
		return nil
	}
}
