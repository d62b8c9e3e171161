package settings

import (
	"bytes"
	"cmp"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"io/fs"
	"os"
	"reflect"
	"strings"
	"sync"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"arenabridge/internal/platform/fault"
)

// FileName is the settings' name in the state folder.
const FileName = "settings.json"

var (
	errBroken = fault.Define(fault.Invalid, "settings.broken",
		"{path}, line {line}: {cause}", "Mend that line, or delete the file to start from the defaults. It has not been changed.")
	errEmpty = fault.Define(fault.Invalid, "settings.empty",
		"{path} is empty, so any protected names that it held are gone.", "Put your settings back, or delete the file to start from the defaults.")
	errSyntax = fault.Define(fault.Invalid, "settings.syntax",
		"This is not valid JSON: {cause}.", "JSON takes no comments, and no comma after a last item.")
	errUnknownName = fault.Define(fault.Invalid, "settings.unknown_name", "There is no setting named \"{name}\".", "Check its spelling.")
	errType        = fault.Define(fault.Invalid, "settings.type", "The value of \"{name}\" is of the wrong type.", "Write it in this form: {example}")
	errFile        = fault.Define(fault.Unavailable, "settings.file",
		"The settings file {path} can't be used: {cause}.", "Check its permissions and the free disk space.")
)

// A Store reads and writes one settings file.
type Store struct {
	path  string
	check func(Settings) error

	mu      sync.Mutex
	current Settings
}

// NewStore returns a store that holds the defaults until [Store.Load]. check
// refuses the values that only other packages can judge, with [InField].
func NewStore(path string, check func(Settings) error) *Store {
	return &Store{path: path, check: check, current: Default()}
}

// Path returns where the file is.
func (s *Store) Path() string { return s.path }

// Get returns the settings in force. The caller must not change their slices.
func (s *Store) Get() Settings {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.current
}

// Load puts the file's settings in force. If it is broken, those in force stay.
func (s *Store) Load() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	loaded, err := s.read()
	if err == nil {
		s.current = loaded
	}
	return err
}

// Update changes the settings and saves them. It starts from the file, so that
// an edit made there by hand is kept, and a broken file is left alone.
// record is called once the change is known to be good, and can still refuse it.
func (s *Store) Update(change func(*Settings) error, record func() error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	next, err := s.read()
	if err != nil {
		return err
	}
	if err := change(&next); err != nil {
		return err
	}
	if err := s.validate(&next); err != nil {
		return err
	}
	if err := record(); err != nil {
		return err
	}
	data, err := json.Marshal(next, jsontext.WithIndent("  "), json.Deterministic(true))
	if err == nil {
		err = WriteFile(s.path, append(data, '\n'))
	}
	if err != nil {
		return errFile.With("path", s.path).Because(err)
	}
	s.current = next
	return nil
}

func (s *Store) validate(settings *Settings) error {
	if err := settings.normalize(); err != nil {
		return err
	}
	return s.check(*settings)
}

func (s *Store) read() (Settings, error) {
	settings := Default()
	data, err := os.ReadFile(s.path)
	if errors.Is(err, fs.ErrNotExist) {
		return settings, nil
	}
	if err == nil {
		data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	}
	if err != nil {
		return settings, errFile.With("path", s.path).Because(err)
	}
	if len(bytes.TrimSpace(data)) == 0 { // as a crash or a full disk leaves it
		return settings, errEmpty.With("path", s.path)
	}
	// A misspelt name is refused: ignoring it could silently drop a protection.
	err = json.Unmarshal(data, &settings, json.RejectUnknownMembers(true), json.MatchCaseInsensitiveNames(true))
	if err == nil {
		err = s.validate(&settings)
	}
	if err != nil {
		offset, cause := locate(data, err)
		return settings, errBroken.With("path", s.path).With("line", 1+bytes.Count(data[:offset], []byte("\n"))).Because(cause)
	}
	return settings, nil
}

var examples = map[reflect.Kind]string{reflect.String: `"text"`, reflect.Int: "30", reflect.Bool: "true", reflect.Slice: `["a", "b"]`}

// locate returns where in data a problem is, and words it for a person.
func locate(data []byte, err error) (offset int64, cause error) {
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return syntax.ByteOffset, errSyntax.Because(syntax.Err)
	}
	if semantic, ok := errors.AsType[*json.SemanticError](err); ok {
		name := semantic.JSONPointer.LastToken()
		if errors.Is(err, json.ErrUnknownName) {
			return semantic.ByteOffset, errUnknownName.With("name", name)
		}
		return semantic.ByteOffset, errType.With("name", name).With("example", cmp.Or(examples[semantic.GoType.Kind()], "{…}"))
	}
	field := "/" + strings.ReplaceAll(fault.From(err).Args["field"], ".", "/")
	for decoder := jsontext.NewDecoder(bytes.NewReader(data)); ; {
		if _, end := decoder.ReadToken(); end != nil {
			return 0, err
		}
		if strings.EqualFold(string(decoder.StackPointer()), field) {
			return decoder.InputOffset(), err
		}
	}
}
