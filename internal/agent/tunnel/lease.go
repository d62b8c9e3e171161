package tunnel

import (
	"context"
	"encoding/base64"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"time"

	"github.com/cloudflare/cloudflared/connection"
	"github.com/google/uuid"
	"golang.org/x/net/idna"

	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/jsonform"
	"arenabridge/internal/platform/proxy"
)

// A lease is the right to serve one public address.
type lease struct {
	credentials connection.Credentials
	url         string
	quick       bool
	readyAt     time.Time // when url is safe to look up; zero until it first registers
}

var (
	// A token is base64 JSON, so it starts with the encoding of `{"`.
	tokenPattern  = regexp.MustCompile(`eyJ[A-Za-z0-9+/]+`)
	regionPattern = regexp.MustCompile(`^[a-z0-9]*$`)
	// A public URL ends up in shell commands, so its host holds nothing to quote.
	hostPattern = regexp.MustCompile(`^[a-z0-9-]+(\.[a-z0-9-]+)+(:[0-9]{1,5})?$`)
)

// CheckToken reports whether text holds a well-formed token of a named tunnel.
// It forgives white space, quotes and the rest of a pasted install command.
func CheckToken(text string) error {
	_, err := parseToken(text)
	return err
}

func parseToken(text string) (connection.Credentials, error) {
	// Dropping all white space also mends a token that was wrapped over lines.
	encoded := tokenPattern.FindString(strings.Join(strings.Fields(text), ""))
	var token connection.TunnelToken
	// The decoder stops at the token's closing brace, whatever was pasted after it.
	err := json.UnmarshalDecode(jsontext.NewDecoder(base64.NewDecoder(base64.RawStdEncoding, strings.NewReader(encoded)), jsonform.Tolerant), &token)
	if err != nil || !complete(token.Credentials()) || !regionPattern.MatchString(token.Endpoint) {
		return connection.Credentials{}, errBadToken // with no cause, which might quote the secret
	}
	return token.Credentials(), nil
}

func complete(c connection.Credentials) bool {
	return c.AccountTag != "" && len(c.TunnelSecret) > 0 && c.TunnelID != uuid.Nil
}

// namedLease reads a token and a public address as the operator gave them.
func namedLease(token, address, scheme string) (*lease, error) {
	credentials, err := parseToken(token)
	if err != nil {
		return nil, err
	}
	host := strings.TrimPrefix(strings.ToLower(strings.TrimSpace(address)), scheme+"://")
	host, err = idna.ToASCII(strings.TrimSuffix(strings.TrimSuffix(host, "/"), ":443"))
	if err != nil || !hostPattern.MatchString(host) {
		return nil, errBadURL.With("url", address)
	}
	return &lease{credentials: credentials, url: scheme + "://" + host}, nil
}

// quickLease asks the API for a new quick tunnel.
func (e Edge) quickLease(ctx context.Context, finder proxy.Finder) (*lease, error) {
	status, body, err := e.call(ctx, finder, http.MethodPost, "/tunnel")
	if err != nil {
		return nil, err
	}
	if status == http.StatusTooManyRequests {
		return nil, errRateLimited
	}
	var answer struct {
		Result struct {
			ID         uuid.UUID `json:"id"`
			Hostname   string    `json:"hostname"`
			AccountTag string    `json:"account_tag"`
			Secret     []byte    `json:"secret"`
		} `json:"result"`
		Errors []struct {
			Message string `json:"message"`
		} `json:"errors"`
	}
	err = json.Unmarshal(body, &answer, jsonform.Tolerant)
	result := answer.Result
	credentials := connection.Credentials{AccountTag: result.AccountTag, TunnelSecret: result.Secret, TunnelID: result.ID}
	host := strings.TrimPrefix(result.Hostname, "https://")
	switch {
	case len(answer.Errors) > 0:
		return nil, errAPIAnswer.Because(fmt.Errorf("HTTP %d, %.200q", status, answer.Errors[0].Message))
	case err != nil || !complete(credentials) || !hostPattern.MatchString(host):
		return nil, errAPIAnswer.Because(fmt.Errorf("HTTP %d", status))
	}
	return &lease{credentials: credentials, url: e.Scheme + "://" + host, quick: true}, nil
}

// call makes one request of the API.
func (e Edge) call(ctx context.Context, finder proxy.Finder, method, path string) (status int, body []byte, err error) {
	status, body, err = e.request(ctx, finder, method, e.API+path, "cloudflared/"+cloudflaredVersion)
	if _, explained := errors.AsType[*fault.Error](err); err != nil && !explained {
		_, host, _ := strings.Cut(e.API, "://")
		err = errAPIUnreachable.With("host", host).Because(err)
	}
	return status, body, err
}
