package link

import (
	"bytes"
	"crypto/rand"
	"io"

	"github.com/gorilla/websocket"
)

// paddingField is in no schema.
const paddingField = "sandbox-padding"

// sendPadded sends a reply as one message of the given size, which it makes up as
// it goes. Like sendToClient, it gives up in silence when the client has gone.
func (r *relay) sendPadded(reply []byte, size int64) {
	marker := rand.Text()
	marked, err := edit(reply, "response", func(response object) error {
		response[paddingField] = encode(marker)
		return nil
	})
	if err != nil {
		r.sendToClient(reply) // It has no response to pad.
		return
	}
	before, after, _ := bytes.Cut(marked, []byte(marker))
	padding := io.LimitReader(filler{}, size-int64(len(before)+len(after)))

	r.writingClient.Lock()
	defer r.writingClient.Unlock()
	message, err := r.client.NextWriter(websocket.TextMessage)
	if err != nil {
		return
	}
	_, _ = io.Copy(message, io.MultiReader(bytes.NewReader(before), padding, bytes.NewReader(after)))
	_ = message.Close()
}

// filler is an endless run of one letter.
type filler struct{}

func (filler) Read(p []byte) (int, error) {
	for i := range p {
		p[i] = 'x'
	}
	return len(p), nil
}
