package cli

import (
	"bytes"
	"encoding/json"
	"net/http"

	"arenabridge/internal/host"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/httpguard"
)

var errLost = fault.Newf(fault.Unavailable, "The bridge stopped answering.").Hintf("Check that it still runs, with `arenabridge status`.")

// direct never uses a proxy, which would be shown the admin token.
var direct = &http.Client{Transport: &http.Transport{}}

// request sends one request to the running bridge's admin listener.
func (e *env) request(method, path string, body any) (*http.Response, error) {
	urls, token, err := host.Locate(e.Host.StateDir)
	if err != nil {
		return nil, err
	}
	encoded, err := json.Marshal(body)
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(e.ctx, method, urls.Admin+"/admin/v1/"+path, bytes.NewReader(encoded))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Bearer "+token)
	response, err := direct.Do(request)
	if err != nil {
		return nil, errLost
	}
	if response.StatusCode == http.StatusOK {
		return response, nil
	}
	defer response.Body.Close()
	var failure httpguard.Failure
	if json.NewDecoder(response.Body).Decode(&failure) != nil || failure.Error == nil {
		return nil, errLost
	}
	return nil, failure.Error
}

// call calls a method of operator.Operator in the running bridge.
func call[Result any](e *env, method string, arg any) (result Result, err error) {
	response, err := e.request(http.MethodPost, "call/"+method, arg)
	if err != nil {
		return result, err
	}
	defer response.Body.Close()
	if json.NewDecoder(response.Body).Decode(&result) != nil {
		return result, errLost
	}
	return result, nil
}

// show calls a method and prints its result, as JSON or as text words it.
func show[Result any](e *env, method string, arg any, text func(Result) string) error {
	result, err := call[Result](e, method, arg)
	if err != nil {
		return err
	}
	return e.print(result, text(result))
}

// do calls a method that has no result, and says that it is done.
func (e *env) do(method string, arg any, done string) error {
	if _, err := call[any](e, method, arg); err != nil {
		return err
	}
	return e.print(map[string]bool{"ok": true}, done)
}
