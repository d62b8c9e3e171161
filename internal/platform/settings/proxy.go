package settings

import (
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/proxy"
)

// Proxy is how ArenaBridge reaches the internet.
type Proxy struct {
	Mode string `json:"mode"` // system, manual or none
	URL  string `json:"url"`  // of a manual one
	User string `json:"user"` // whose password is in the keyring
}

var errProxyPassword = fault.Define(fault.Invalid, "settings.proxy_password",
	"The proxy's address holds a user name or password, and the settings file keeps no secret.",
	"Give the address alone. The user name has its own field, and the password goes in the keyring or ARENABRIDGE_PROXY_PASSWORD.")

func (p *Proxy) normalize() error {
	if p.URL == "" && p.Mode != "manual" {
		return nil
	}
	parsed, err := proxy.Parse(p.URL)
	if err != nil {
		return InField("proxy.url", err)
	}
	if parsed.User != nil {
		return InField("proxy.url", errProxyPassword)
	}
	p.URL = parsed.String()
	return nil
}
