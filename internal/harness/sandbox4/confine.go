package main

import (
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/url"
	"os"

	"golang.org/x/sys/unix"

	"github.com/juju/juju/cmd/sandbox4/controller"
)

const (
	// apiListener is the file descriptor on which the sandbox's API connections arrive.
	apiListener = 3
	// charmhubSocket is in the root directory, and leads to the sandbox's Charmhub.
	charmhubSocket = "/charmhub.socket"
)

// confine makes root the whole file system, and loopback the whole network.
// Juju's agent takes the machine that it runs on for its own, and tries to
// reach the internet whatever its configuration says.
func confine(root string) error {
	interfaces, err := net.Interfaces()
	if err != nil {
		return err
	}
	if err := checkIsolated(interfaces); err != nil {
		return err
	}
	if err := unix.Chroot(root); err != nil {
		return err
	}
	return errors.Join(os.Chdir("/"), raiseLoopback())
}

// checkIsolated relies on every interface of a new namespace being down, even loopback.
func checkIsolated(interfaces []net.Interface) error {
	for _, found := range interfaces {
		if found.Flags&net.FlagUp != 0 {
			return fmt.Errorf("this is not a new network namespace: %s is up", found.Name)
		}
	}
	return nil
}

// raiseLoopback also gives loopback the controller's address.
func raiseLoopback() error {
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM, 0)
	if err != nil {
		return err
	}
	defer func() { _ = unix.Close(socket) }()
	up, upErr := unix.NewIfreq("lo")
	alias, aliasErr := unix.NewIfreq("lo:1")
	if err := errors.Join(upErr, aliasErr); err != nil {
		return err
	}
	up.SetUint16(unix.IFF_UP)
	return errors.Join(
		unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, up),
		alias.SetInet4Addr(net.ParseIP(controller.Address).To4()),
		unix.IoctlIfreq(socket, unix.SIOCSIFADDR, alias),
	)
}

// openRelays connects the sandbox to the API server, and the controller to
// Charmhub, whose URL is then the same inside as outside.
func openRelays(charmhubURL string) error {
	parsed, err := url.Parse(charmhubURL)
	if err != nil {
		return err
	}
	charmhub, err := net.Listen("tcp", parsed.Host)
	if err != nil {
		return err
	}
	api, err := net.FileListener(os.NewFile(apiListener, "api"))
	if err != nil {
		return err
	}
	go relay(charmhub, "unix", charmhubSocket)
	go relay(api, "tcp", controller.APIAddress)
	return nil
}

func relay(from net.Listener, network, address string) {
	for {
		client, err := from.Accept()
		if err != nil {
			log.Fatalf("cannot relay to %s: %v", address, err)
		}
		go func() {
			defer client.Close()
			server, err := net.Dial(network, address)
			if err != nil {
				return // The client sees its connection close.
			}
			go copyAndClose(server, client)
			copyAndClose(client, server)
		}()
	}
}

func copyAndClose(to io.WriteCloser, from io.Reader) {
	_, _ = io.Copy(to, from) // An error ends the stream too.
	_ = to.Close()
}
