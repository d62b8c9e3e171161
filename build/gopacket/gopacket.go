// Package gopacket takes the place of the library of that name, and handles no packets.
//
// cloudflared links the library to relay ICMP, which travels only over QUIC. Our
// tunnel speaks HTTP/2 and relays nothing but HTTP, so that code never runs. But the
// library fills 6 MB of tables before main, in every one of our processes.
//
// This module declares just the names that cloudflared uses. If a new version
// uses more, the build fails and says which.
package gopacket

import "errors"

var errLeftOut = errors.New("this program is built without support for IP packets")

type (
	LayerType           string
	Payload             []byte
	DecodingLayer       any
	DecodingLayerSparse []DecodingLayer
	SerializableLayer   any
	SerializeOptions    struct{ FixLengths, ComputeChecksums bool }
	SerializeBuffer     struct{}
	DecodingLayerParser struct{ IgnoreUnsupported bool }
)

func (t LayerType) String() string { return string(t) }

func NewDecodingLayerParser(LayerType) *DecodingLayerParser { return &DecodingLayerParser{} }

func (*DecodingLayerParser) SetDecodingLayerContainer(DecodingLayerSparse) {}
func (*DecodingLayerParser) AddDecodingLayer(DecodingLayer)                {}

// DecodeLayers refuses every packet.
func (*DecodingLayerParser) DecodeLayers([]byte, *[]LayerType) error { return errLeftOut }

func NewSerializeBuffer() SerializeBuffer { return SerializeBuffer{} }

func (SerializeBuffer) Bytes() []byte { return nil }

// SerializeLayers refuses every packet.
func SerializeLayers(SerializeBuffer, SerializeOptions, ...SerializableLayer) error {
	return errLeftOut
}
