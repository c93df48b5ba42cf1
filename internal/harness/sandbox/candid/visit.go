package candid

import (
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"sync"
)

// ErrDenied says that the person refused to log in.
var ErrDenied = errors.New("access denied")

// A Visit is a person's login in a browser. Only its first outcome counts.
type Visit struct {
	// User is who is expected, or "" if that is not known.
	User string
	// URL is what the person opens.
	URL string

	id       string
	once     sync.Once
	done     chan struct{}
	accepted string // Empty if the person refused.
}

// Accept has the person log in as user.
func (v *Visit) Accept(user string) {
	v.once.Do(func() {
		v.accepted = user
		close(v.done)
	})
}

// Deny has the person refuse.
func (v *Visit) Deny() { v.Accept("") }

// NewVisit returns a visit that has yet to happen.
func (p *Provider) NewVisit(user string) *Visit {
	id := rand.Text()
	v := &Visit{User: user, URL: p.url + "/login?did=" + id, id: id, done: make(chan struct{})}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.visits[id] = v
	return v
}

// Await waits for a visit on behalf of a client, and returns who logged in.
func (p *Provider) Await(ctx context.Context, v *Visit) (user string, err error) {
	p.addAwaited(v)
	defer p.removeAwaited(v)
	select {
	case <-ctx.Done():
		return "", ctx.Err()
	case <-v.done:
	}
	if v.accepted == "" {
		return "", ErrDenied
	}
	return v.accepted, nil
}

// NextVisit returns a visit that a client awaits, once there is one. It takes
// only a visit that expects one of users, and prefers the earlier of those.
func (p *Provider) NextVisit(ctx context.Context, users []string) (*Visit, error) {
	for {
		v, arrival := p.takeAwaited(users)
		if v != nil {
			return v, nil
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-arrival:
		}
	}
}

func (p *Provider) addAwaited(v *Visit) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.awaited = append(p.awaited, v)
	close(p.arrival)
	p.arrival = make(chan struct{})
}

func (p *Provider) removeAwaited(v *Visit) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.awaited = slices.DeleteFunc(p.awaited, func(other *Visit) bool { return other == v })
}

// takeAwaited returns a visit, or else a channel that is closed when another comes.
func (p *Provider) takeAwaited(users []string) (*Visit, <-chan struct{}) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, user := range users {
		if i := slices.IndexFunc(p.awaited, func(v *Visit) bool { return v.User == user }); i >= 0 {
			v := p.awaited[i]
			p.awaited = slices.Delete(p.awaited, i, i+1)
			return v, nil
		}
	}
	return nil, p.arrival
}
