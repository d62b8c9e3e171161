package gateway

import (
	"bytes"
	"encoding/json/jsontext"
	"errors"
	"io"
	"slices"

	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/settings"
)

// A request is a client's, ready for its upstream.
type request struct {
	model  settings.Model
	stream bool
	body   []byte // the client's own bytes, but for the model's name
}

// parse reads the two members that the gateway needs, and judges no other.
func (g *Gateway) parse(body []byte) (request, error) {
	body = bytes.TrimPrefix(body, []byte("\ufeff"))
	members, err := locateMembers(body)
	if err != nil {
		return request{}, fault.Newf(fault.Invalid, "The request body is not one JSON object: %v.", err).Hintf("Mend it and send it again.")
	}
	name, stream := members["model"], members["stream"]
	alias, _ := jsontext.AppendUnquote(nil, body[name.start:name.end]) // what isn't a string names no model
	if len(alias) == 0 && len(g.config.Settings().Models) > 0 {
		return request{}, fault.Newf(fault.Invalid, "The request names no model.").Hintf("Set \"model\" to one of the ids that /v1/models lists.")
	}
	model, err := g.Model(string(alias))
	if err != nil {
		return request{}, err
	}
	streaming := string(body[stream.start:stream.end])
	if !slices.Contains([]string{"", "null", "false", "true"}, streaming) {
		return request{}, fault.Newf(fault.Invalid, "\"stream\" must be true or false, not %.40s.", streaming).Hintf("Mend it and send it again.")
	}
	id, err := jsontext.AppendQuote(nil, model.ID)
	return request{model: model, stream: streaming == "true", body: slices.Concat(body[:name.start], id, body[name.end:])}, err
}

type span struct{ start, end int }

// locateMembers returns where the model and the stream of a request lie.
func locateMembers(object []byte) (map[string]span, error) {
	// JavaScript clients send half a surrogate pair when they cut a text.
	decoder := jsontext.NewDecoder(bytes.NewBuffer(object), jsontext.AllowInvalidUTF8(true))
	if token, err := decoder.ReadToken(); err != nil || token.Kind() != '{' {
		return nil, errors.New("it does not begin with {")
	}
	members := map[string]span{}
	for {
		token, err := decoder.ReadToken()
		if err != nil {
			return nil, err
		}
		if token.Kind() == '}' {
			break
		}
		name := token.String()
		value, err := decoder.ReadValue()
		if err != nil {
			return nil, err
		}
		end := int(decoder.InputOffset())
		if name == "model" || name == "stream" {
			members[name] = span{end - len(value), end}
		}
	}
	if _, err := decoder.ReadToken(); !errors.Is(err, io.EOF) {
		return nil, errors.New("something follows it")
	}
	return members, nil
}
