package document_test

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"encoding/base64"
	"io"
	"testing"

	"arenabridge/internal/host/hosttest"
)

func packed[W io.WriteCloser](t *testing.T, newWriter func(io.Writer) W, content string) string {
	t.Helper()
	var out bytes.Buffer
	w := newWriter(&out)
	if archive, ok := any(w).(*tar.Writer); ok {
		hosttest.Check(t, archive.WriteHeader(&tar.Header{Name: "./app/" + content, Size: int64(len(content))}))
	}
	_, err := io.WriteString(w, content)
	hosttest.Check(t, err)
	hosttest.Check(t, w.Close())
	return out.String()
}

func TestNoArchiveGivesASecretAway(t *testing.T) {
	code := zipOf(t, map[string]string{"a.py": "client('" + token + "')\nclient('" + token + "')\n"})
	fine := packed(t, gzip.NewWriter, packed(t, tar.NewWriter, "notes.txt"))
	deep := "text"
	for range 8 {
		deep = packed(t, gzip.NewWriter, deep)
	}
	h := hosttest.Start(t, hosttest.Files{
		"app.war":    zipOf(t, map[string]string{"lib/a.jar": code}),
		"env.tar":    packed(t, tar.NewWriter, ".env"),
		"env.tar.gz": packed(t, gzip.NewWriter, packed(t, tar.NewWriter, ".env")),
		"object":     packed(t, zlib.NewWriter, token+" "+token+" "+token),
		"a.tar.xz":   "\xfd7zXZ\x00\x00\x04",
		"deep.gz":    deep,
		"fine.tgz":   fine,
	})
	r := reader{h.Pair("ask"), t}
	for _, name := range []string{"app.war", "env.tar", "env.tar.gz", "object"} {
		r.expect(bytesOf(name), "holds a secret")
	}
	r.expect(bytesOf("a.tar.xz"), "can't be checked")
	r.expect(bytesOf("deep.gz"), "can't be checked")
	r.expect(bytesOf("fine.tgz"), base64.StdEncoding.EncodeToString([]byte(fine)))
}
