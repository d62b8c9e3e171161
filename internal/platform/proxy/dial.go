package proxy

import (
	"bufio"
	"context"
	"crypto/tls"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"

	socks "golang.org/x/net/proxy"
)

// maxAnswer bounds a proxy's answer to CONNECT.
const maxAnswer = 64 << 10

// Dial opens a TCP connection to address through via, or directly if via is nil.
// The client must be the first to speak on it, as in TLS.
func Dial(ctx context.Context, dialer *net.Dialer, via *url.URL, address string) (net.Conn, error) {
	if via == nil {
		return dialer.DialContext(ctx, "tcp", address)
	}
	conn, err := dialer.DialContext(ctx, "tcp", via.Host)
	if err != nil {
		return nil, errUnreachable.With("proxy", withoutUser(via)).Because(err)
	}
	interrupt := context.AfterFunc(ctx, func() { _ = conn.Close() })
	through := conn
	switch via.Scheme {
	case "socks5":
		err = askSOCKS(conn, via, address)
	case "https":
		through = tls.Client(conn, &tls.Config{ServerName: via.Hostname(), MinVersion: tls.VersionTLS12})
		fallthrough
	default:
		err = askHTTP(through, via, address)
	}
	if !interrupt() {
		err = refusal(via, address, ctx.Err())
	}
	if err != nil {
		_ = conn.Close()
		return nil, err
	}
	return through, nil
}

func askHTTP(conn net.Conn, via *url.URL, address string) error {
	request := &http.Request{Method: http.MethodConnect, URL: &url.URL{Opaque: address}, Host: address, Header: http.Header{}}
	if via.User != nil {
		password, _ := via.User.Password()
		request.Header.Set("Proxy-Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(via.User.Username()+":"+password)))
	}
	if err := request.Write(conn); err != nil {
		return refusal(via, address, err)
	}
	answer, err := http.ReadResponse(bufio.NewReader(io.LimitReader(conn, maxAnswer)), request) //nolint:bodyclose // Its body is the connection.
	if err != nil {
		return refusal(via, address, err)
	}
	return checkAnswer(via, address, answer)
}

func checkAnswer(via *url.URL, address string, answer *http.Response) error {
	switch answer.StatusCode {
	case http.StatusOK:
		return nil
	case http.StatusProxyAuthRequired, http.StatusUnauthorized: // some answer a wrong password with 401
		return errPassword.With("proxy", withoutUser(via))
	}
	return refusal(via, address, fmt.Errorf("HTTP %.80s", answer.Status))
}

func askSOCKS(conn net.Conn, via *url.URL, address string) error {
	dialer, err := socks.FromURL(via, opened{conn})
	if err == nil {
		_, err = dialer.Dial("tcp", address)
	}
	if failure, ok := errors.AsType[*net.OpError](err); ok {
		err = failure.Err
	}
	if err != nil {
		return socksRefusal(via, address, err)
	}
	return nil
}

func socksRefusal(via *url.URL, address string, cause error) error {
	if strings.Contains(cause.Error(), "authentication") { // the library has no error values
		return errPassword.With("proxy", withoutUser(via))
	}
	return refusal(via, address, cause)
}

// opened hands the SOCKS library a connection that we have made already.
type opened struct{ conn net.Conn }

func (o opened) Dial(string, string) (net.Conn, error) { return o.conn, nil }

func refusal(via *url.URL, address string, cause error) error {
	return errRefused.With("proxy", withoutUser(via)).With("address", address).Because(cause)
}

// Explain returns the error that names the proxy, if the proxy is why a request
// on this route failed, and otherwise nil.
func (r Route) Explain(address string, err error) error {
	if r.Proxy == nil || err == nil {
		return nil
	}
	if errors.Is(err, errPassword) || errors.Is(err, errRefused) || errors.Is(err, errUnreachable) {
		return err
	}
	switch failure, _ := errors.AsType[*net.OpError](err); {
	case failure == nil:
		return nil
	case failure.Op == "proxyconnect":
		return errUnreachable.With("proxy", withoutUser(r.Proxy)).Because(failure.Err)
	case strings.HasPrefix(failure.Op, "socks"):
		return socksRefusal(r.Proxy, address, failure.Err)
	}
	return nil
}
