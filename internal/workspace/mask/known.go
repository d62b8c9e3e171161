package mask

import (
	"bytes"
	"encoding/binary"
	"encoding/json/jsontext"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
)

const (
	maxKnownBytes = 4 << 20
	maxAlike      = 256 // values that begin alike, each of which a match of that beginning costs
	filterBits    = 18
)

// Known is a set of values that are secret wherever they appear. It only grows,
// up to 4 MiB. The zero Known is empty, and safe for concurrent use.
type Known struct {
	mu      sync.RWMutex
	byStart map[[minSecret]byte][]knownValue
	filter  []uint64 // has a bit for the first four bytes of each value
	size    int
	count   atomic.Uint64
}

type knownValue struct {
	text  string
	later bool // as in a Span
}

// Add adds values that are secret for certain, such as a model's key. Each
// line counts alone, and also as JSON and a URL would spell it.
func (k *Known) Add(values ...string) {
	for _, value := range values {
		for line := range strings.Lines(value) {
			line = strings.TrimSpace(line)
			if line = line[len(scheme.FindString(line)):]; !ordinary(line) && !strings.HasPrefix(line, "-----") {
				k.addSpellings(knownValue{text: line})
			}
		}
	}
}

// AddEnviron adds the values of those NAME=value pairs that look secret.
func (k *Known) AddEnviron(environ []string) {
	for _, entry := range environ {
		name, value, _ := strings.Cut(entry, "=")
		if meaningOf(name) != nothing && (distinctive(value) || meaningOf(name) == password) {
			k.Add(value)
		}
		k.addURLPassword(value)
	}
}

// opaque matches a value that is one word, most of it an unbroken run, as a key is and a path or a compiler's name is not.
var opaque = regexp.MustCompile(`^[\w.-]*[A-Za-z0-9]{16}[\w.+=-]*$`)

// AddProfile is [Known.AddEnviron] for what a person's start-up files set. People
// name their own keys as they like, so here a random value counts under any name.
func (k *Known) AddProfile(variables []string) {
	k.AddEnviron(variables)
	for _, entry := range variables {
		if _, value, _ := strings.Cut(entry, "="); opaque.MatchString(value) && random(value) {
			k.Add(value)
		}
	}
}

func (k *Known) addURLPassword(value string) {
	if at := strings.Index(value, "://"); at >= 0 {
		if found := urlPassword.FindStringSubmatch(value[at:]); found != nil && distinctive(found[1]) {
			unescaped, _ := url.PathUnescape(found[1]) // "" if it is not escaped properly
			k.Add(found[1], unescaped)
		}
	}
}

func (k *Known) addSpellings(value knownValue) {
	quoted, _ := jsontext.AppendQuote(nil, value.text) // an invalid byte becomes U+FFFD
	for _, text := range []string{value.text, string(quoted[1 : len(quoted)-1]), url.QueryEscape(value.text)} {
		k.add(knownValue{text, value.later})
	}
}

func (k *Known) add(value knownValue) {
	if len(value.text) < minSecret || len(value.text) > maxStretch {
		return
	}
	start := [minSecret]byte([]byte(value.text[:minSecret]))
	k.mu.Lock()
	defer k.mu.Unlock()
	alike := k.byStart[start]
	if k.size > maxKnownBytes || len(alike) == maxAlike || slices.ContainsFunc(alike, func(v knownValue) bool { return v.text == value.text }) {
		return
	}
	if k.byStart == nil {
		k.byStart, k.filter = map[[minSecret]byte][]knownValue{}, make([]uint64, 1<<filterBits/64)
	}
	k.byStart[start] = append(alike, value)
	bit := filterBit(start[:])
	k.filter[bit/64] |= 1 << (bit % 64)
	k.size += len(value.text) + 64
	k.count.Add(1)
}

func filterBit(text []byte) uint32 {
	return binary.LittleEndian.Uint32(text) * 0x9e3779b1 >> (32 - filterBits)
}

// find appends the place of every known value in text.
func (k *Known) find(spans []Span, text []byte) []Span {
	if k.count.Load() == 0 {
		return spans
	}
	k.mu.RLock()
	defer k.mu.RUnlock()
	filter := (*[1 << filterBits / 64]uint64)(k.filter)
	for i := 0; i+minSecret <= len(text); i++ {
		if bit := filterBit(text[i:]); filter[bit/64]&(1<<(bit%64)) == 0 {
			continue
		}
		for _, value := range k.byStart[[minSecret]byte(text[i:])] {
			if end := i + len(value.text); end <= len(text) && string(text[i:end]) == value.text {
				spans = append(spans, Span{Start: i, End: end, later: value.later})
			}
		}
	}
	return spans
}

// begun returns the length of the longest end of text that begins some known value and doesn't finish it.
func (k *Known) begun(text []byte) int {
	k.mu.RLock()
	defer k.mu.RUnlock()
	for i := max(len(text)-maxStretch, bytes.LastIndexByte(text, '\n')+1); i+minSecret <= len(text); i++ {
		for _, value := range k.byStart[[minSecret]byte(text[i:])] {
			if len(value.text) > len(text)-i && value.text[:len(text)-i] == string(text[i:]) {
				return len(text) - i
			}
		}
	}
	return 0
}
