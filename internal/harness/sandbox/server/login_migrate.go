package server

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"syscall"

	"github.com/google/uuid"
	"github.com/juju/gnuflag"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/apiserver"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/certs"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/value"
)

func migrate(flags *gnuflag.FlagSet) action {
	alias := flags.String("alias", "", "")
	return onModel(func(_ context.Context, c *call, m *simulatedModel) error {
		authority, err := certs.NewAuthority()
		if err != nil {
			return err
		}
		addr, port, err := reservePort()
		if err != nil {
			return fmt.Errorf("cannot reserve a port: %w", err)
		}
		c.session.logins.own(port)
		servers, err := apiserver.Servers(addr, "public")
		if err != nil {
			return err
		}
		target := uuid.NewString()
		m.controller.Migrate(m.details.UUID, apiserver.Migration{
			Redirect:        apiserver.Redirect{Servers: servers, CACert: authority.PEM()},
			ControllerTag:   value.ControllerKind.Tag(target),
			ControllerAlias: *alias,
		})
		c.println(target + " " + addr)
		return nil
	})
}

// reservePort binds a loopback port and does not listen. So connections to it are
// refused, and no other session's server can come to have it.
func reservePort() (addr string, port io.Closer, err error) {
	fd, err := syscall.Socket(syscall.AF_INET, syscall.SOCK_STREAM, 0)
	if err != nil {
		return "", nil, err
	}
	port = os.NewFile(uintptr(fd), "reserved port")
	if err := syscall.Bind(fd, &syscall.SockaddrInet4{Addr: [4]byte{127, 0, 0, 1}}); err != nil {
		return "", nil, errors.Join(err, port.Close())
	}
	bound, err := syscall.Getsockname(fd)
	if err != nil {
		return "", nil, errors.Join(err, port.Close())
	}
	return fmt.Sprintf("127.0.0.1:%d", bound.(*syscall.SockaddrInet4).Port), port, nil
}
