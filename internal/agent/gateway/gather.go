package gateway

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"arenabridge/internal/platform/jsonform"
)

type object = map[string]any

// repeatedFields are those of a delta that some servers send whole in every chunk. Any other text comes in pieces.
var repeatedFields = []string{"role", "id", "type", "name", "format"}

// A completion is a whole answer that is being put together from the chunks of a stream.
type completion struct {
	fields  object // all but the choices
	choices map[int]object
	size    int
}

// gather reads a stream for a caller that wants one answer, and returns that.
func (x *exchange) gather(body io.Reader) ([]byte, error) {
	c := completion{fields: object{}, choices: map[int]object{}}
	_, err := x.passStream(body, func(event []byte) error {
		c.add(fieldOf(event, "data:"))
		if x.gathered = c.size; c.size > maxAnswer {
			return errAnswerTooLarge.With("host", x.model.Host())
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	if len(c.choices) == 0 {
		return nil, errCutShort.With("host", x.model.Host())
	}
	return json.Marshal(c.whole(), jsonform.Stable)
}

// exactNumbers keeps each number as it was written, since parsing rounds large ones.
var exactNumbers = json.WithUnmarshalers(json.UnmarshalFromFunc(func(decoder *jsontext.Decoder, value *any) error {
	if decoder.PeekKind() != '0' {
		return errors.ErrUnsupported // it is read as usual
	}
	number, err := decoder.ReadValue()
	*value = number.Clone()
	return err
}))

func (c *completion) add(data []byte) {
	var chunk object
	if json.Unmarshal(data, &chunk, jsonform.Tolerant, exactNumbers) != nil {
		return // a comment, which keeps the connection alive
	}
	choices, _ := chunk["choices"].([]any)
	for _, given := range choices {
		choice, _ := given.(object)
		index := indexOf(choice, 0)
		if c.choices[index] == nil {
			c.choices[index] = object{"index": index, "finish_reason": nil, "logprobs": nil, "message": object{"role": "assistant", "content": nil}}
			c.size += valueCost
		}
		for name, value := range choice {
			switch {
			case name == "delta":
				c.merge(c.choices[index], "message", value)
			case name == "message" && choice["delta"] != nil: // some servers repeat all the pieces so far
			case name == "logprobs":
				c.merge(c.choices[index], name, value)
			case value != nil && value != "":
				c.choices[index][name] = value
			}
		}
	}
	for name, value := range chunk {
		if value != nil && value != "" {
			c.fields[name] = value
		}
	}
}

// valueCost is the bytes that a piece counts for, besides its text.
const valueCost = 8

// merge adds a piece to one field of a message.
func (c *completion) merge(into object, name string, piece any) {
	c.size += valueCost
	switch piece := piece.(type) {
	case nil:
	case string:
		text, begun := into[name].(*pieces)
		if !begun {
			text = &pieces{}
			into[name] = text
		}
		if !slices.Contains(repeatedFields, name) || text.String() != piece {
			text.WriteString(piece)
			c.size += len(piece)
		}
	case object:
		inner, begun := into[name].(object)
		if !begun {
			inner = object{}
			into[name] = inner
		}
		for name, value := range piece {
			c.merge(inner, name, value)
		}
	case []any:
		list, _ := into[name].([]any)
		for _, item := range piece {
			list = c.mergeItem(list, item, name == "tool_calls")
		}
		into[name] = list
	default:
		into[name] = piece
	}
}

// mergeItem adds a piece to the item of a list that it continues, or else as a new one. A tool call is continued by
// its index, unless the piece has another id: some servers give no index, and some give every call the index 0.
func (c *completion) mergeItem(list []any, item any, call bool) []any {
	piece, isObject := item.(object)
	if !isObject {
		c.size += valueCost
		return append(list, item)
	}
	if call || piece["index"] != nil {
		for _, earlier := range slices.Backward(list) {
			fields, _ := earlier.(object)
			if fields == nil || piece["index"] != nil && indexOf(fields, -1) != indexOf(piece, -1) {
				continue
			}
			if differ(fields["id"], piece["id"]) || differ(fields["type"], piece["type"]) || call && beginsACall(fields, piece) {
				break
			}
			c.merge(object{"item": fields}, "item", piece)
			return list
		}
	}
	holder := object{}
	c.merge(holder, "item", piece)
	return append(list, holder["item"])
}

// beginsACall reports whether a piece with no id names a function, and can't go on with the gathered call since that is complete.
func beginsACall(gathered, piece object) bool {
	had, _ := gathered["function"].(object)
	arrived, _ := piece["function"].(object)
	id, _ := piece["id"].(string)
	name, _ := arrived["name"].(string)
	more, _ := arrived["arguments"].(string)
	arguments, _ := had["arguments"].(*pieces)
	return id == "" && name != "" && (differ(had["name"], name) || strings.HasPrefix(more, "{")) &&
		arguments != nil && strings.HasSuffix(arguments.String(), "}") && jsontext.Value(arguments.String()).IsValid(jsonform.Tolerant)
}

// differ reports whether a text that was gathered and one that has just arrived are both there, and not the same.
func differ(gathered, arrived any) bool {
	had, _ := gathered.(*pieces)
	text, _ := arrived.(string)
	return had != nil && had.Len() > 0 && text != "" && had.String() != text
}

func indexOf(fields object, otherwise int) int {
	number, _ := fields["index"].(jsontext.Value)
	if index, err := strconv.Atoi(string(number)); err == nil {
		return index
	}
	return otherwise
}

func (c *completion) whole() object {
	var choices []object
	for _, index := range slices.Sorted(maps.Keys(c.choices)) {
		message, _ := c.choices[index]["message"].(object)
		calls, _ := message["tool_calls"].([]any)
		for _, call := range calls {
			fields, _ := call.(object)
			delete(fields, "index") // only a chunk's have one
		}
		if len(calls) == 0 {
			delete(message, "tool_calls")
		}
		choices = append(choices, c.choices[index])
	}
	c.fields["object"], c.fields["choices"] = "chat.completion", choices
	return c.fields
}

// pieces is a text that arrives a little at a time.
type pieces struct{ strings.Builder }

// MarshalText has it written as a string.
func (p *pieces) MarshalText() ([]byte, error) { return []byte(p.String()), nil }
