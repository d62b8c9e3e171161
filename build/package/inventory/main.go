// Command inventory writes the third-party notices and the CycloneDX bill of
// materials for built programs.
//
// It lists what is shipped, not what go.mod and package.json ask for: the
// modules that the linker recorded in each program, and the npm packages that
// Vite put in the bundle.
package main

import (
	"debug/buildinfo"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"flag"
	"fmt"
	"log"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"arenabridge/internal/platform/jsonform"
)

// A component is someone else's work in our programs. The JSON is CycloneDX's.
type component struct {
	Type     string    `json:"type"`
	Name     string    `json:"name"`
	Version  string    `json:"version"`
	URL      string    `json:"purl,omitempty"`
	Licenses []license `json:"licenses,omitempty"`
	notice   string
}

type license struct {
	Expression string `json:"expression"`
}

var (
	noticeName = regexp.MustCompile(`(?i)^((un)?licen[cs]e|copying|notice|patents)`)
	urlEscaper = strings.NewReplacer("@", "%40", "+", "%2B")
)

func main() {
	version := flag.String("version", "", "our own version")
	bundled := flag.String("npm", "", "the JSON file of licences that Vite wrote")
	out := flag.String("out", ".", "the folder to write in")
	flag.Parse()

	modules, goErr := goModules(flag.Args())
	packages, npmErr := npmPackages(*bundled)
	if err := errors.Join(goErr, npmErr); err != nil {
		log.Fatal(err)
	}
	if err := write(*out, *version, append(modules, packages...)); err != nil {
		log.Fatal(err)
	}
}

func library(kind, name, version, notice string) component {
	url := fmt.Sprintf("pkg:%s/%s@%s", kind, urlEscaper.Replace(name), urlEscaper.Replace(version))
	return component{Type: "library", Name: name, Version: version, URL: url, notice: notice}
}

func goModules(programs []string) ([]component, error) {
	versions := map[string]string{}
	for _, program := range programs {
		info, err := buildinfo.ReadFile(program)
		if err != nil {
			return nil, err
		}
		versions["stdlib"] = info.GoVersion
		for _, module := range info.Deps {
			if module.Replace == nil || !strings.HasPrefix(module.Replace.Path, "./") { // else the code is our own
				versions[module.Path] = module.Version
			}
		}
	}
	var modules []component
	var failures []error
	for _, path := range slices.Sorted(maps.Keys(versions)) {
		notice, err := moduleNotice(path)
		modules, failures = append(modules, library("golang", path, versions[path], notice)), append(failures, err)
	}
	return modules, errors.Join(failures...)
}

// moduleNotice returns the licence and notice files at a module's root.
func moduleNotice(path string) (string, error) {
	locate := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", path)
	if path == "stdlib" {
		locate = exec.Command("go", "env", "GOROOT")
	}
	locate.Stderr = os.Stderr
	said, err := locate.Output()
	if err != nil {
		return "", fmt.Errorf("locating %s: %w", path, err)
	}
	dir := strings.TrimSpace(string(said))
	entries, err := os.ReadDir(dir)
	if err != nil {
		return "", err
	}
	var texts []string
	for _, entry := range entries {
		if entry.IsDir() || !noticeName.MatchString(entry.Name()) || filepath.Ext(entry.Name()) == ".go" {
			continue
		}
		text, err := os.ReadFile(filepath.Join(dir, entry.Name()))
		if err != nil {
			return "", err
		}
		texts = append(texts, strings.TrimSpace(string(text)))
	}
	if len(texts) == 0 {
		return "", fmt.Errorf("%s has no licence file, so it can't be shipped", path)
	}
	return strings.Join(texts, "\n\n"), nil
}

func npmPackages(file string) ([]component, error) {
	data, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	var bundled []struct{ Name, Version, Identifier, Text string }
	if err := json.Unmarshal(data, &bundled, jsonform.AnyCase); err != nil {
		return nil, err
	}
	var packages []component
	for _, p := range bundled {
		if p.Identifier == "" {
			return nil, fmt.Errorf("%s names no licence, so it can't be shipped", p.Name)
		}
		found := library("npm", p.Name, p.Version, strings.TrimSpace("Licence: "+p.Identifier+"\n\n"+p.Text))
		found.Licenses = []license{{p.Identifier}}
		packages = append(packages, found)
	}
	return packages, nil
}

func write(dir, version string, components []component) error {
	notices := fmt.Appendf(nil, "ArenaBridge %s includes the following software.\n", version)
	for _, c := range components {
		notices = fmt.Appendf(notices, "\n%s\n%s %s\n\n%s\n", strings.Repeat("=", 80), c.Name, c.Version, c.notice)
	}
	self := component{Type: "application", Name: "arenabridge", Version: version, Licenses: []license{{"MIT"}}}
	bill, err := json.Marshal(map[string]any{
		"bomFormat": "CycloneDX", "specVersion": "1.6", "version": 1,
		"metadata": map[string]any{"component": self}, "components": components,
	}, jsonform.Stable, jsontext.WithIndent("  "))
	if err != nil {
		return err
	}
	return errors.Join(
		os.WriteFile(filepath.Join(dir, "THIRD_PARTY_NOTICES.txt"), notices, 0o644),
		os.WriteFile(filepath.Join(dir, "sbom.cdx.json"), append(bill, '\n'), 0o644),
	)
}
