package document_test

import (
	"strings"
	"testing"
	"time"

	"arenabridge/internal/platform/fault"
	"arenabridge/internal/workspace/document"
)

func TestAFileThatTakesTooLongEndsItsChildAlone(t *testing.T) {
	converter := document.NewConverter(t.TempDir())
	defer converter.Close()
	converter.SetLimit(time.Millisecond)
	request := document.Request{Name: "a.docx", Kind: document.Word, Data: []byte(docx(t, strings.Repeat("<p><r><t>x</t></r></p>", 5000)))}
	if _, err := converter.Convert(t.Context(), request); fault.CodeOf(err) != fault.TooLarge || !strings.Contains(err.Error(), "took over") {
		t.Errorf("got %v, want too_large for its time", err)
	}
	converter.SetLimit(time.Minute)
	if got, err := converter.Convert(t.Context(), request); err != nil || len(got.Text) != 10_000 {
		t.Errorf("afterwards: got %d bytes and %v, want 10000", len(got.Text), err)
	}
}
