package secrets

import "github.com/godbus/dbus/v5"

// reachable fails if there is no session bus. Asked first, the keyring library
// would launch one, and that bus would outlive us.
func reachable() error {
	bus, err := dbus.SessionBusPrivateNoAutoStartup()
	if err != nil {
		return err
	}
	return bus.Close()
}
