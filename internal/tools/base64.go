package tools

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"strings"
	"time"

	"arenabridge/internal/change/edit"
	"arenabridge/internal/change/patch"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/workspace"
	"arenabridge/internal/workspace/document"
)

func isBase64(encoding string) bool { return strings.EqualFold(encoding, "base64") }

// A fileVersion is one file at one moment.
type fileVersion struct {
	path   string
	stamp  workspace.Stamp
	sha256 [sha256.Size]byte
}

// readBase64 gives some of a file's bytes. Each page names the whole file's
// hash, by which a client knows that they all came from one version.
func (c *call) readBase64(ctx context.Context, from source, r reading) (excerpt, error) {
	size, start := from.file.Stamp.Size, int64(r.Offset)
	if r.StartLine != 0 || r.EndLine != 0 || r.Pages != "" || r.AsImage || start > size {
		return excerpt{}, fault.Newf(fault.Invalid, "With base64, only offset chooses a part of %s, which has %d bytes.", from, size).Hintf("Leave out the rest.")
	}
	length := int64(r.budget / 4 * 3)
	data, err := from.file.Bytes(ctx, start, length)
	if err != nil {
		return excerpt{}, err
	}
	version := c.session.cleared.Load()
	if start == 0 || version == nil || version.path != from.path || version.stamp != from.file.Stamp {
		settled := from.file.Stamp.Settled(time.Now())
		whole, err := c.loadIfHarmless(ctx, from)
		if err != nil {
			return excerpt{}, err
		}
		c.saw(from.path, whole)
		data, version = whole[start:min(start+length, size)], &fileVersion{from.path, from.file.Stamp, sha256.Sum256(whole)}
		if settled {
			c.session.cleared.Store(version)
		}
	}
	end, more := start+int64(len(data)), ""
	if end < size {
		more = fmt.Sprintf("[Cut. Go on with offset %d.]", end)
	}
	title := heading(from.path, "base64", fmt.Sprintf("bytes %d-%d of %d", start, end, size), fmt.Sprintf("sha256 %x", version.sha256))
	return excerpt{from.path, Content{masked(paragraphs(title, base64.StdEncoding.EncodeToString(data), more))}, end < size}, nil
}

// loadIfHarmless returns a whole file, unless its bytes, the files packed in it
// or its words hold a secret. Masked bytes would be a broken file that passes for the real one.
func (c *call) loadIfHarmless(ctx context.Context, from source) ([]byte, error) {
	request, err := from.load(ctx)
	if err != nil {
		return nil, err
	}
	refusal := fault.Newf(fault.Forbidden, "%s holds a secret, so its bytes are not given out.", from).Hintf("Text and documents can be read without base64, with the secret masked. Or ask the operator to exempt the file.")
	check := func(name string, data []byte) error {
		if c.Workspace.Classify(name) == workspace.Secret || !bytes.Equal(c.hideBytes(from.path, data), data) {
			return refusal
		}
		return ctx.Err()
	}
	if c.Workspace.Exempt(from.path) {
		return request.Data, nil
	} else if err := check(from.path, request.Data); err != nil {
		return nil, err
	} else if err := document.Unpack(ctx, request, check); err != nil {
		return nil, err
	}
	var words document.Content
	switch request.Kind = document.KindInside(from.path, request.Data); request.Kind {
	case "", document.Image:
	case document.Notebook:
		words, err = document.ReadNotebook(request, func(text string) string { return text })
	default:
		words, err = c.Documents.Convert(ctx, request)
	}
	switch {
	case err != nil && fault.CodeOf(err) != fault.Invalid: // a damaged or encrypted file has no words to give away
		return nil, err
	case words.Rest != "":
		return nil, fault.Newf(fault.TooLarge, "%s has too much text to be checked for secrets, so its bytes are not given out.", from).Hintf("Read it without base64.")
	case c.hideIn(from.path, words.Text) != words.Text:
		return nil, refusal
	}
	return request.Data, nil
}

func (c *call) writeBase64(ctx context.Context, args writeArgs) (Result, error) {
	data, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(strings.Join(strings.Fields(args.Content), ""), "="))
	if err != nil {
		return Result{}, fault.Newf(fault.Invalid, "content is not base64: %v.", err).Hintf("Give the bytes in the standard alphabet, with no data: prefix.")
	}
	args.Encoding = ""
	return c.propose(ctx, edit.Request{Patch: patch.FromBytes(args.Path, data), Whole: true}, args.Patching)
}
