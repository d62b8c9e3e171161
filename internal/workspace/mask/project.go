package mask

import (
	"bytes"
	"context"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"arenabridge/internal/platform/charset"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/workspace"
)

const (
	maxSecretFile = 4 << 20
	// A small tree is walked for new secret files before every answer. A larger one is once this
	// many times the last walk's duration has passed, so walking takes 2% of the time at most.
	walkEvery = 50
	smallWalk = time.Millisecond
	quickWalk = 10 * time.Millisecond  // a slower walk goes on in the background
	fairWalk  = 100 * time.Millisecond // unless a command may just have made a secret file
	maxWalk   = 5 * time.Second
)

var errHardLink = fault.Define(fault.Forbidden, "mask.hard_link",
	"{name} is another name (a hard link) for a file that is protected as a secret.", "Work without it, or ask the operator to exempt that file in Settings.")

// A project is what is known of a workspace's secret-named files.
type project struct {
	values Known

	walking sync.Mutex // held for a walk

	mu     sync.Mutex
	files  map[string]secretFile
	walked time.Time // when the last walk ended
	took   time.Duration
}

type secretFile struct {
	stamp   workspace.Stamp
	settled bool // any later write changes the stamp
}

// Refresh brings the values of the secret-named files up to date. Call it before masking an answer.
func (m *Masker) Refresh(ctx context.Context) error { return m.refresh(ctx, false) }

// RefreshNow is Refresh for when files may have changed this moment, as after a command.
func (m *Masker) RefreshNow(ctx context.Context) error { return m.refresh(ctx, true) }

func (m *Masker) refresh(ctx context.Context, now bool) error {
	p, asked := &m.state.Load().project, time.Now()
	p.mu.Lock()
	first, took, due := p.files == nil, p.took, asked.Sub(p.walked) > walkEvery*p.took
	p.mu.Unlock()
	switch {
	case first, took < smallWalk, now && took < fairWalk, due && took < quickWalk:
		p.walking.Lock()
		defer p.walking.Unlock()
		p.mu.Lock()
		done := !now && p.walked.After(asked)
		p.mu.Unlock()
		if done {
			return nil
		}
		return p.walk(ctx, m.ws)
	case due && p.walking.TryLock():
		go func() {
			defer p.walking.Unlock()
			_ = p.walk(context.WithoutCancel(ctx), m.ws) // it is tried again at the next call
		}()
	}
	// Between walks, look at the likeliest files.
	paths := m.ws.SecretFilesAtRoot()
	p.mu.Lock()
	paths = slices.AppendSeq(paths, maps.Keys(p.files))
	p.mu.Unlock()
	slices.Sort(paths)
	for _, path := range slices.Compact(paths) {
		if (now || !strings.Contains(path, "/") || strings.Contains(path, ".env")) && m.ws.Classify(path) == workspace.Secret {
			if err := p.load(m.ws, path); err != nil {
				return err
			}
		}
	}
	return nil
}

func (p *project) walk(ctx context.Context, ws *workspace.Workspace) error {
	began := time.Now()
	limited, cancel := context.WithTimeout(ctx, maxWalk)
	defer cancel()
	// If the folder is gone or too large to walk, what was found is all that can be known.
	paths, _ := ws.SecretFiles(limited)
	err := ctx.Err()
	if err != nil {
		return err
	}
	took := time.Since(began)
	found := map[string]secretFile{}
	for _, path := range paths {
		if found[path], err = p.read(ws, path); err != nil {
			return err
		}
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.files, p.walked, p.took = found, time.Now(), took
	return nil
}

func (p *project) load(ws *workspace.Workspace, path string) error {
	file, err := p.read(ws, path)
	if file != (secretFile{}) {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.files[path] = file
	}
	return err
}

// read learns the values in a secret file, if it has changed. One that can't be
// opened is passed over: a command can't print it either.
func (p *project) read(ws *workspace.Workspace, path string) (secretFile, error) {
	reader, err := ws.OpenSecret(path)
	if err != nil {
		return secretFile{}, nil //nolint:nilerr // see above
	}
	defer func() { _ = reader.Close() }()
	file := secretFile{reader.Stamp, reader.Stamp.Settled(time.Now())}
	p.mu.Lock()
	last := p.files[path]
	p.mu.Unlock()
	if last.settled && last.stamp == file.stamp {
		return file, nil
	}
	data, _ := io.ReadAll(io.NewSectionReader(reader, 0, min(reader.Stamp.Size, maxSecretFile))) // what was read is of use
	encoding := charset.UTF8.For(data)
	if data = data[len(encoding.BOM):]; !encoding.IsUTF8() {
		data, _ = encoding.NewDecoder().Bytes(data) // UTF-16 always decodes
	}
	if charset.UTF8.Binary(data) {
		return file, nil
	}
	return file, p.values.addSecretFile(data)
}

// Check refuses a file that is a hard link to a secret-named one.
func (m *Masker) Check(ctx context.Context, path string, file *workspace.Reader) error {
	if !file.Linked() || m.ws.Exempt(path) {
		return nil
	}
	if err := m.Refresh(ctx); err != nil {
		return err
	}
	p := &m.state.Load().project
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, secret := range p.files {
		if secret.stamp.SameFile(file.Stamp) {
			return errHardLink.With("name", path)
		}
	}
	return nil
}

var (
	// setting matches NAME=value, "name": "value" and name: value.
	setting = regexp.MustCompile(`([\w.-]+)"?[ \t]*[=:][ \t]*(?:"((?:[^"\\]|\\.)*)"|'([^']*)'|([^\s"'{\[][^\r\n]*))`)
	remark  = regexp.MustCompile(`[ \t]+#.*|[ \t]+$`)
	netrc   = regexp.MustCompile(`(?m)\bpassword[ \t]+(\S+)|^[^\s:=#]+:[\d*]+:[^\s:]+:[^\s:]+:(\S+)`) // and .pgpass
	// What a setting with one of these in its name holds is all over a project.
	harmless = strings.Fields(`name names host hostname domain url uri endpoint env environment mode region zone path dir file model user username
		email from bucket table database db schema version level locale lang tz timezone driver type provider title image tag prefix queue id arn
		origin origins hosts module class project namespace cluster context channel format algorithm scope scopes connection adapter backend engine`)
)

// addSecretFile adds the values in the text of a secret-named file, less those that are settings.
func (k *Known) addSecretFile(data []byte) error {
	scanned, err := scanForms(data, anyText, never)
	for _, span := range scanned {
		if value := string(span.form.decode(data[span.Start:span.End])); distinctive(value) {
			k.addSpellings(knownValue{value, span.later})
		}
	}
	if bytes.HasPrefix(bytes.TrimSpace(data), []byte("-----BEGIN")) {
		return err // the rest is certificates
	}
	text := string(data)
	structured := strings.HasPrefix(strings.TrimSpace(text), "{") // as Terraform's state is, with every name in the project
	for _, found := range setting.FindAllStringSubmatch(text, -1) {
		name, value := found[1], found[2]+found[3]+remark.ReplaceAllString(found[4], "")
		k.addURLPassword(found[0])
		words := wordsOf(name)
		switch {
		case meaningOf(name) != nothing && (distinctive(value) || len(value) >= 8):
		case len(words) == 0 || slices.Contains(harmless, words[len(words)-1]) || classesIn(value)&space != 0 || strings.Contains(value, ","):
			continue
		case len(value) >= 8 && distinctive(value) && random(value):
		case structured || len(value) < 12 || name != strings.ToUpper(name) || classesIn(value)&letter == 0:
			continue
		}
		k.Add(value, strings.NewReplacer(`\n`, "\n", `\"`, `"`, `\\`, `\`).Replace(value))
	}
	for _, found := range netrc.FindAllStringSubmatch(text, -1) {
		if value := found[1] + found[2]; distinctive(value) {
			k.Add(value)
		}
	}
	for line := range strings.Lines(text) { // a file that is just a key, or just a password
		line = strings.TrimSpace(line)
		bare := classesIn(line)&space == 0 && !strings.ContainsAny(strings.TrimRight(line, "="), `=:"[#`)
		if bare && distinctive(line) && (random(line) || line == strings.TrimSpace(text) && !ordinary(line)) {
			k.addSpellings(knownValue{text: line})
		}
	}
	return err
}
