package link

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"time"
)

// This file makes the server slow. It cannot be slowed for one session alone, so
// the link hands it a call's items one at a time. Like the server, the link then
// goes on with the call whether or not its client is still there.

// SetItemTime sets how long each item of a bulk call takes, for calls under way too.
// A call that is cut or stalled takes that long even if it has no list of items.
func (l *Link) SetItemTime(d time.Duration) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.itemTime = d
}

func (l *Link) currentItemTime() time.Duration {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.itemTime
}

// Drain blocks until the server has finished every write that it was sent.
func (l *Link) Drain(ctx context.Context) error {
	for {
		l.mu.Lock()
		writing := l.writing
		l.mu.Unlock()
		if writing == 0 {
			return nil
		}
		select {
		case <-time.After(10 * time.Millisecond):
		case <-ctx.Done():
			return fmt.Errorf("cannot await %d writes: %w", writing, ctx.Err())
		}
	}
}

func (l *Link) goesSlowly(call Call, f *fault) bool {
	return f != nil && f.midway || call.bulk() && l.currentItemTime() > 0
}

// serveSlowly carries a call to the server in parts, and answers it as one.
func (r *relay) serveSlowly(p pendingCall, request []byte) {
	reply, err := r.sendParts(p, request)
	if err == nil {
		err = r.deliver(p, headerOf(reply), reply)
	}
	if err != nil {
		log.Printf("cannot relay %s: %v", p.call, err)
		_ = r.server.Close()
	}
	r.hangUpIfDrained()
}

func (r *relay) sendParts(p pendingCall, request []byte) ([]byte, error) {
	parts, err := split(p.call, request)
	if err != nil {
		return nil, err
	}
	var replies [][]byte
	for i, part := range parts {
		if i == len(parts)/2 && p.fault != nil && p.fault.midway {
			r.strikeMidway(p.fault)
		}
		time.Sleep(r.link.currentItemTime())
		reply, err := r.exchange(p, part)
		if err != nil || headerOf(reply).Error != "" {
			return reply, err
		}
		replies = append(replies, reply)
		r.link.config.Wrote()
	}
	return join(p.call, replies)
}

func (r *relay) strikeMidway(f *fault) {
	if f.lose {
		_ = r.client.Close()
		return
	}
	f.hold.keep(r.serverGone)
}

// exchange sends one part, under the call's own ID, and returns the server's reply.
func (r *relay) exchange(p pendingCall, part []byte) ([]byte, error) {
	if err := r.sendToServer(part); err != nil {
		return nil, err
	}
	select {
	case reply := <-p.partReplies:
		return reply, nil
	case <-r.serverGone:
		return nil, errors.New("the server has closed the connection")
	}
}

// headerOf reads a reply that the relay has decoded once already, so it cannot fail.
func headerOf(reply []byte) (h header) {
	_ = json.Unmarshal(reply, &h)
	return h
}
