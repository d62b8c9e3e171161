package host

import (
	"errors"
	"net/url"
	"os"
	"sync"

	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/proxy"
	"arenabridge/internal/platform/secrets"
	"arenabridge/internal/platform/settings"
)

// ProxyPasswordVariable holds the password of the proxy in Settings. It outranks the keyring.
const ProxyPasswordVariable = "ARENABRIDGE_PROXY_PASSWORD"

const proxyPasswordSecret = "proxy-password"

// A ProxySetting joins the proxy in Settings to its password.
type ProxySetting struct {
	settings *settings.Store
	secrets  secrets.Store

	mu       sync.Mutex
	password *string // as last read, since the keyring is too slow to ask for each request
}

// NewProxySetting returns the proxy setting of one state folder.
func NewProxySetting(store *settings.Store, keyring secrets.Store) *ProxySetting {
	return &ProxySetting{settings: store, secrets: keyring}
}

// Choice is a [proxy.Finder].
func (p *ProxySetting) Choice() (proxy.Choice, error) {
	set := p.settings.Get().Proxy
	if set.Mode != "manual" {
		return proxy.Choice{Direct: set.Mode == "none"}, nil
	}
	address, err := proxy.Parse(set.URL)
	if err != nil || set.User == "" {
		return proxy.Choice{Proxy: address}, err
	}
	password, _, err := p.Password()
	address.User = url.UserPassword(set.User, password)
	return proxy.Choice{Proxy: address}, err
}

// Password returns the password, and where it is kept: environment, keyring, or "" for nowhere.
func (p *ProxySetting) Password() (password, source string, err error) {
	if password := os.Getenv(ProxyPasswordVariable); password != "" {
		return password, "environment", nil
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.password == nil {
		stored, err := p.secrets.Get(proxyPasswordSecret)
		if err != nil && !errors.Is(err, secrets.ErrNotFound) {
			return "", "", errProxyKeyring.Because(err)
		}
		p.password = &stored
	}
	if *p.password == "" {
		return "", "", nil
	}
	return *p.password, "keyring", nil
}

var errProxyKeyring = fault.Define(fault.Unavailable, "host.proxy_keyring",
	"The proxy's password can't be read. {cause}", "The variable for it is ARENABRIDGE_PROXY_PASSWORD.")

// SetPassword keeps the password in the keyring; "" removes it.
func (p *ProxySetting) SetPassword(password string) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.password = nil
	if password == "" {
		return p.secrets.Delete(proxyPasswordSecret)
	}
	return p.secrets.Set(proxyPasswordSecret, password)
}
