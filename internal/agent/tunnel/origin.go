package tunnel

import (
	"context"
	"errors"

	"github.com/cloudflare/cloudflared/config"
	"github.com/cloudflare/cloudflared/connection"
	"github.com/cloudflare/cloudflared/ingress"
	"github.com/cloudflare/cloudflared/orchestration"
	"github.com/cloudflare/cloudflared/tunnelrpc/pogs"
	"github.com/rs/zerolog"
)

// A fixedOrigin sends every HTTP request to one origin, and nothing anywhere
// else. Plain cloudflared lets the edge, and so whoever controls a named
// tunnel's account, route to any port on this machine or its network.
type fixedOrigin struct {
	orchestrator connection.Orchestrator
}

func newFixedOrigin(ctx context.Context, o orders, log *zerolog.Logger) (fixedOrigin, error) {
	rules, err := ingress.ParseIngress(&config.Configuration{Ingress: []config.UnvalidatedIngressRule{{Service: o.Origin}}})
	if err != nil {
		return fixedOrigin{}, err
	}
	orchestrator, err := orchestration.NewOrchestrator(ctx,
		&orchestration.Config{Ingress: &rules, OriginDialerService: ingress.NewOriginDialer(ingress.OriginConfig{}, log)},
		nil, nil, log)
	return fixedOrigin{orchestrator}, err
}

// UpdateConfig ignores the routes that the edge pushes. It acknowledges them,
// so that the edge has no reason to push again.
func (fixedOrigin) UpdateConfig(version int32, _ []byte) *pogs.UpdateConfigurationResponse {
	return &pogs.UpdateConfigurationResponse{LastAppliedVersion: version}
}

func (f fixedOrigin) GetConfigJSON() ([]byte, error) { return f.orchestrator.GetConfigJSON() }

func (f fixedOrigin) GetOriginProxy() (connection.OriginProxy, error) {
	proxy, err := f.orchestrator.GetOriginProxy()
	return noTCP{proxy}, err
}

// noTCP refuses the edge's requests to dial. A dialer that refuses would not
// do: the orchestrator replaces it with a working one. UDP needs no guard, as
// it travels only over QUIC.
type noTCP struct{ connection.OriginProxy }

func (noTCP) ProxyTCP(context.Context, connection.ReadWriteAcker, *connection.TCPRequest) error {
	return errors.New("this tunnel carries only HTTP")
}
