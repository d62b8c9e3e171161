package jsonform

import (
	"bytes"
	v1 "encoding/json"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"reflect"
	"testing"
	"time"
)

type sample struct {
	Text string         `json:"text"`
	List []string       `json:"list"`
	Map  map[string]any `json:"map"`
	Raw  jsontext.Value `json:"raw"`
	Took time.Duration  `json:"took"`
	Data []byte         `json:"data"`
}

// The stores of earlier versions were written by encoding/json.
func TestStableWritesTheBytesThatStoresHold(t *testing.T) {
	for _, value := range []sample{
		{},
		{Text: "a<b>&c\u2028\xff\x00\b\x7f 中文", Took: 1500 * time.Millisecond, Data: []byte{0xff}},
		{List: []string{}, Map: map[string]any{"z": 1e21, "a": 0.1, "\uff5e": []any(nil), "😀": map[string]any{}}},
		{Raw: jsontext.Value("{ \"a\": \"\\u4e2d\\/<\xff\", \"a\": 12345678901234567890 }")},
	} {
		var got, want bytes.Buffer
		if err := v1.NewEncoder(&want).Encode(value); err != nil {
			t.Fatal(err)
		}
		if err := WriteLine(&got, value); err != nil || got.String() != want.String() {
			t.Errorf("got %q and %v, want %q", &got, err, &want)
		}
	}
}

func TestWhatOtherProgramsWriteIsRead(t *testing.T) {
	given := []byte("{\"text\": \"first\", \"text\": \"caf\xe9\", \"took\": 5, \"LIST\": [\"a\"]}")
	for _, c := range []struct {
		options json.Options
		want    sample
	}{
		{Tolerant, sample{Text: "caf\ufffd", Took: 5}},
		{AnyCase, sample{Text: "caf\ufffd", Took: 5, List: []string{"a"}}},
	} {
		var got sample
		if err := json.Unmarshal(given, &got, c.options); err != nil || !reflect.DeepEqual(got, c.want) {
			t.Errorf("got %+v and %v, want %+v", got, err, c.want)
		}
	}
}
