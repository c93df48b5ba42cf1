package server

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
)

// Send has the server at url run a command. The command's own failure is in the Response.
func Send(ctx context.Context, url string, req Request) (Response, error) {
	resp, err := post(ctx, url, req)
	if err != nil {
		return Response{}, fmt.Errorf("cannot reach the server: %w", err)
	}
	return resp, nil
}

func post(ctx context.Context, url string, req Request) (resp Response, err error) {
	body, err := json.Marshal(req)
	if err != nil {
		return resp, err
	}
	httpReq, err := http.NewRequestWithContext(ctx, http.MethodPost, url, bytes.NewReader(body))
	if err != nil {
		return resp, err
	}
	// A bare transport uses no proxy, and keeps the URL's secret out of errors.
	httpResp, err := new(http.Transport).RoundTrip(httpReq)
	if err != nil {
		return resp, err
	}
	defer func() { _ = httpResp.Body.Close() }()
	if httpResp.StatusCode != http.StatusOK {
		return resp, errors.New(httpResp.Status)
	}
	err = json.NewDecoder(httpResp.Body).Decode(&resp)
	return resp, err
}
