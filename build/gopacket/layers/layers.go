// Package layers declares the parts of a packet that cloudflared names. See package gopacket.
package layers

import (
	"net"

	"github.com/google/gopacket"
)

// An IPProtocol is a number from IANA's list.
type IPProtocol uint8

const (
	IPProtocolICMPv4 IPProtocol = 1
	IPProtocolICMPv6 IPProtocol = 58
)

const (
	LayerTypeIPv4   gopacket.LayerType = "IPv4"
	LayerTypeIPv6   gopacket.LayerType = "IPv6"
	LayerTypeICMPv4 gopacket.LayerType = "ICMPv4"
	LayerTypeICMPv6 gopacket.LayerType = "ICMPv6"
)

type (
	IPv4 struct {
		Version, TTL uint8
		SrcIP, DstIP net.IP
		Protocol     IPProtocol
	}
	IPv6 struct {
		Version, HopLimit uint8
		SrcIP, DstIP      net.IP
		NextHeader        IPProtocol
	}
	ICMPv4 struct{ Contents, Payload []byte }
	ICMPv6 struct{ Contents, Payload []byte }
)
