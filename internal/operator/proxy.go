package operator

// A ProxyPassword says where the password of the proxy in Settings would come from.
type ProxyPassword struct {
	Source string `json:"source"` // environment, keyring, or "" for nowhere
}

// ProxyPassword says whether the proxy's password is at hand. It never gives the password.
func (o *Operator) ProxyPassword() (ProxyPassword, error) {
	_, source, _ := o.host.Proxy.Password() // a keyring that can't be read holds none
	return ProxyPassword{source}, nil
}

// SetProxyPassword keeps the proxy's password in the OS keyring; "" removes it.
func (o *Operator) SetProxyPassword(password string) error {
	if err := o.mayWiden(); err != nil {
		return err
	}
	return o.host.Proxy.SetPassword(password)
}
