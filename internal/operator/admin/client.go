package admin

import (
	"bytes"
	"context"
	"encoding/json/v2"
	"io"
	"net/http"

	"arenabridge/internal/host"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/httpguard"
	"arenabridge/internal/platform/jsonform"
)

// ErrLost is the error of a call that the bridge did not answer.
var ErrLost = fault.Newf(fault.Unavailable, "The bridge stopped answering.").Hintf("Check that it still runs, with `arenabridge status`.")

// direct never uses a proxy, which would be shown the admin token.
var direct = &http.Client{Transport: &http.Transport{}}

// A Client calls the operator's methods in the bridge that is running on a
// state folder. It finds the bridge anew for each call, so it outlives a restart.
type Client struct {
	ctx      context.Context
	stateDir string
}

// NewClient returns a client whose calls end with ctx.
func NewClient(ctx context.Context, stateDir string) *Client { return &Client{ctx, stateDir} }

// Watch returns a stream that has one line for each change in the bridge.
func (c *Client) Watch() (io.ReadCloser, error) { return c.request(http.MethodGet, "changes", nil) }

// ask calls a method that has a result.
func ask[Result any](c *Client, method string, arg any) (result Result, err error) {
	answer, err := c.request(http.MethodPost, "call/"+method, arg)
	if err != nil {
		return result, err
	}
	defer answer.Close()
	if json.UnmarshalRead(answer, &result, jsonform.Tolerant) != nil {
		return result, ErrLost
	}
	return result, nil
}

// do calls a method that has none.
func (c *Client) do(method string, arg any) error {
	_, err := ask[any](c, method, arg)
	return err
}

func (c *Client) request(method, path string, body any) (io.ReadCloser, error) {
	urls, token, err := host.Locate(c.stateDir)
	if err != nil {
		return nil, err
	}
	encoded, err := json.Marshal(body, jsonform.Stable)
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(c.ctx, method, urls.Admin+"/admin/v1/"+path, bytes.NewReader(encoded))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Bearer "+token)
	response, err := direct.Do(request)
	if err != nil {
		return nil, ErrLost
	}
	if response.StatusCode == http.StatusOK {
		return response.Body, nil
	}
	defer response.Body.Close()
	var failure httpguard.Failure
	if json.UnmarshalRead(response.Body, &failure, jsonform.Tolerant) != nil || failure.Error == nil {
		return nil, ErrLost
	}
	return nil, failure.Error
}
