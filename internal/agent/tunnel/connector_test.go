package tunnel

import (
	"context"
	"errors"
	"testing"

	"github.com/cloudflare/cloudflared/connection"
	"github.com/cloudflare/cloudflared/tunnelrpc/pogs"

	"arenabridge/internal/platform/fault"
)

// Only errTokenRejected can cost a tunnel its address.
func TestOnlyTheEdgesVerdictIsARejection(t *testing.T) {
	type refusal = connection.ServerRegisterTunnelError
	for i, test := range []struct {
		end  error
		want *fault.Error
	}{
		{refusal{Cause: errors.New("Unauthorized: Failed to get tunnel")}, errTokenRejected},
		{refusal{Cause: errors.New("words that we have never seen"), Permanent: true}, errTokenRejected},
		{refusal{Cause: errors.New("busy")}, errRefused},
		{connection.ErrDuplicateConnection, errRefused},
		{refusal{Cause: new(pogs.RPCError), Permanent: true}, errDropped},
		{context.Canceled, errDropped},
		{nil, errDropped},
	} {
		if got := explain(test.end); !errors.Is(got, test.want) {
			t.Errorf("case %d: got %s, want %s", i, got.Key, test.want.Key)
		}
	}
}
