package proxy

import (
	"context"
	"net/url"
	"sync"
	"sync/atomic"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

var (
	winhttp            = windows.NewLazySystemDLL("winhttp.dll")
	winHTTPUserConfig  = winhttp.NewProc("WinHttpGetIEProxyConfigForCurrentUser")
	winHTTPOpen        = winhttp.NewProc("WinHttpOpen")
	winHTTPProxyForURL = winhttp.NewProc("WinHttpGetProxyForUrl")
	globalFree         = windows.NewLazySystemDLL("kernel32.dll").NewProc("GlobalFree")
)

// From winhttp.h.
const (
	accessNoProxy      = 1
	autoProxyDetect    = 1
	autoProxyScriptURL = 2
	detectByDHCPAndDNS = 1 | 2
)

// userConfig is WINHTTP_CURRENT_USER_IE_PROXY_CONFIG.
type userConfig struct {
	autoDetect              int32
	script, servers, bypass *uint16
}

// autoProxyOptions is WINHTTP_AUTOPROXY_OPTIONS.
type autoProxyOptions struct {
	flags, detectFlags uint32
	script             *uint16
	_                  uintptr
	_                  uint32
	autoLogon          int32
}

// proxyInfo is WINHTTP_PROXY_INFO.
type proxyInfo struct {
	accessType      uint32
	servers, bypass *uint16
}

const (
	// scriptWait bounds the finding and running of a script.
	scriptWait = 5 * time.Second
	// Detection is on by default, and slow to fail on the many networks that have no script.
	detectionPause = 10 * time.Minute
)

// detectionFailed is when the network last turned out to offer no script, in Unix seconds.
var detectionFailed atomic.Int64

// session lasts as long as the process, because WinHTTP caches the script in it.
var session = sync.OnceValue(func() uintptr {
	handle, _, _ := winHTTPOpen.Call(0, accessNoProxy, 0, 0, 0)
	return handle
})

// systemProxy reads the settings anew each time, since proxy programs switch them
// on and off. As in Windows, a script that answers outranks the fixed address.
func systemProxy(ctx context.Context, target *url.URL) string {
	var config userConfig
	if ok, _, _ := winHTTPUserConfig.Call(uintptr(unsafe.Pointer(&config))); ok == 0 {
		return ""
	}
	script, fixed := takeString(config.script), systemSettings{takeString(config.servers), takeString(config.bypass)}
	detect := config.autoDetect != 0 && time.Since(time.Unix(detectionFailed.Load(), 0)) > detectionPause
	if script == "" && !detect {
		return fixed.proxyFor(target)
	}
	answer := make(chan *systemSettings, 1)
	go func() { answer <- runScript(script, target) }() // the call can't be cancelled
	select {
	case scripted := <-answer:
		if scripted != nil {
			return scripted.proxyFor(target)
		}
	case <-time.After(scriptWait):
	case <-ctx.Done():
		return fixed.proxyFor(target)
	}
	if script == "" {
		detectionFailed.Store(time.Now().Unix())
	}
	return fixed.proxyFor(target)
}

// runScript asks the script at the given address, or with "", the one that the
// network offers. It returns nil if there is no answer.
func runScript(script string, target *url.URL) *systemSettings {
	options := autoProxyOptions{flags: autoProxyDetect, detectFlags: detectByDHCPAndDNS}
	if address, err := windows.UTF16PtrFromString(script); script != "" && err == nil {
		options = autoProxyOptions{flags: autoProxyScriptURL, script: address}
	}
	asked, err := windows.UTF16PtrFromString(target.Scheme + "://" + target.Host + "/") // a script has no need of the path
	if err != nil {
		return nil
	}
	var info proxyInfo
	// Microsoft advises asking without the user's logon first, which lets the answer be cached.
	for _, options.autoLogon = range []int32{0, 1} {
		ok, _, err := winHTTPProxyForURL.Call(session(), uintptr(unsafe.Pointer(asked)), uintptr(unsafe.Pointer(&options)), uintptr(unsafe.Pointer(&info)))
		if ok != 0 {
			return &systemSettings{takeString(info.servers), takeString(info.bypass)}
		}
		if errno, _ := err.(windows.Errno); errno != errorLoginFailure { //nolint:errorlint // Call always returns an Errno.
			break
		}
	}
	return nil
}

const errorLoginFailure windows.Errno = 12015

// takeString copies and frees a string that WinHTTP has allocated.
func takeString(text *uint16) string {
	if text == nil {
		return ""
	}
	copied := windows.UTF16PtrToString(text)
	_, _, _ = globalFree.Call(uintptr(unsafe.Pointer(text)))
	return copied
}
