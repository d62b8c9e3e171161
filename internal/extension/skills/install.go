package skills

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/rogpeppe/go-internal/robustio"
)

// stagingPrefix begins the name of a skill that is half written or half deleted. A scan passes over it.
const stagingPrefix = ".staging-"

var (
	// installableName admits more than the specification does, because published skills have names such as "Hook Development".
	installableName = regexp.MustCompile(`^[\pL\pN][\pL\pM\pN _.:+&()'-]*$`)
	nameWord        = regexp.MustCompile(`[\pL\pM\pN]+`)
)

// A Preview is a skill that is yet to be installed.
type Preview struct {
	Content
	Digest string `json:"digest"` // of every file that would be copied
}

// Inspect returns what [Library.Install] would install, or why it would refuse.
func (l *Library) Inspect(source, choice string) (Preview, error) {
	content, b, err := l.inspect(source, choice)
	if err != nil {
		return Preview{}, err
	}
	return Preview{content, b.digest()}, nil
}

func (l *Library) inspect(source, choice string) (Content, *bundle, error) {
	b, err := load(source, choice)
	if err != nil {
		return Content{}, nil, err
	}
	main, ok := b.files[fold(manifestName)]
	if !ok {
		return Content{}, nil, errNoManifest.With("path", source)
	}
	if len(main.data) > maxManifest {
		return Content{}, nil, errFileSize.With("path", main.name).With("mebibytes", maxManifest>>20)
	}
	m, err := parse(b.folder, main.data)
	if err != nil {
		return Content{}, nil, err
	}
	folder, err := m.installedFolder()
	if err != nil {
		return Content{}, nil, err
	}
	m.Path = filepath.Join(l.Dir, folder)
	if l.Secret(l.Dir, folder+"/"+main.name) {
		return Content{}, nil, errSecret.With("path", folder+"/"+main.name)
	}
	catalog := l.Scan()
	if first, err := catalog.find(m.Name); err == nil {
		return Content{}, nil, errShadowed.With("name", m.Name).With("path", first.Path)
	}
	if _, err := os.Lstat(m.Path); err == nil {
		return Content{}, nil, errShadowed.With("name", m.Name).With("path", m.Path)
	}
	content := Content{Skill: m.Skill, Body: m.body}
	var secrets []string
	for key, f := range b.files {
		if l.Secret(m.Path, f.name) {
			secrets = append(secrets, f.name)
			delete(b.files, key)
		} else {
			content.Files = append(content.Files, f.name)
		}
	}
	slices.Sort(content.Files)
	if content.Withheld = len(secrets); len(secrets) > 0 {
		slices.Sort(secrets)
		content.Warnings = append(content.Warnings, errNotCopied.With("paths", strings.Join(secrets, ", ")))
	}
	return content, b, nil
}

// installedFolder returns the name of the folder that a skill is installed in: its own, as the specification would spell it.
func (m manifest) installedFolder() (string, error) {
	switch count := utf8.RuneCountInString(m.Name); {
	case m.Name == "":
		return "", errNoName.With("folder", "my-skill")
	case count > maxName:
		return "", errTooLong.With("field", "name").With("count", count).With("max", maxName)
	}
	folder := strings.Join(nameWord.FindAllString(strings.ToLower(m.Name), -1), "-")
	if !installableName.MatchString(m.Name) || !filepath.IsLocal(folder) { // Windows reserves names such as con
		return "", errNameForm.With("name", m.Name)
	}
	return folder, nil
}

// A Recorder is told a skill's name just before a change takes effect. If it fails, nothing changes.
type Recorder func(name string) error

// Install copies a skill from a folder or a zip. Where that holds several, choice is the name or folder of an [Offer].
// Unless digest is "", the skill must be as its preview showed it. A refusal writes nothing.
func (l *Library) Install(source, choice, digest string, record Recorder) (Skill, error) {
	l.writing.Lock()
	defer l.writing.Unlock()
	content, b, err := l.inspect(source, choice)
	if err != nil {
		return Skill{}, err
	}
	if digest != "" && digest != b.digest() {
		return Skill{}, errChanged
	}
	defer l.sweep()
	staged := l.stagingName()
	if err := b.write(staged); err != nil {
		return Skill{}, errWrite.With("path", l.Dir).Because(err)
	}
	if err := l.commit(content.Name, staged, content.Path, record); err != nil {
		return Skill{}, err
	}
	return content.Skill, nil
}

// Remove deletes an installed skill. One that no longer loads goes by its folder's name.
func (l *Library) Remove(name string, record Recorder) error {
	l.writing.Lock()
	defer l.writing.Unlock()
	catalog := l.Scan()
	skill, err := catalog.find(name)
	for _, skipped := range catalog.Skipped {
		if (err != nil || skill.Mount != "") && filepath.Dir(skipped.Path) == l.Dir && filepath.Base(skipped.Path) == name {
			skill, err = Skill{Name: name, Path: skipped.Path}, nil
		}
	}
	if err != nil {
		return err
	}
	if skill.Mount != "" {
		return errMounted.With("name", skill.Name).With("path", skill.Mount)
	}
	defer l.sweep()
	return l.commit(skill.Name, skill.Path, l.stagingName(), record)
}

// commit records a change, and makes it with one rename.
func (l *Library) commit(name, from, to string, record Recorder) error {
	if err := record(name); err != nil {
		return err
	}
	// Windows refuses while a reader, often a virus scanner, has one of the files open. This waits for it.
	if err := robustio.Rename(from, to); err != nil {
		return errWrite.With("path", l.Dir).Because(err)
	}
	return nil
}

func (l *Library) stagingName() string { return filepath.Join(l.Dir, stagingPrefix+rand.Text()) }

// sweep deletes what is staged, by this change or by one that crashed. What it can't, the next one will.
func (l *Library) sweep() {
	entries, _ := os.ReadDir(l.Dir)
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), stagingPrefix) {
			_ = os.RemoveAll(filepath.Join(l.Dir, entry.Name()))
		}
	}
}
