package sandbox

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"arenabridge/internal/platform/proc"
)

var (
	// homeToolchains are where version managers and package caches live. Their
	// parents, such as .cargo and .m2, hold credentials.
	homeToolchains = strings.Fields(`
		.pyenv .nvm .volta .fnm .rbenv .asdf .sdkman/candidates .sdkman/bin .sdkman/src .sdkman/libexec .sdkman/var .bun/bin .bun/install .deno/bin sdk
		.rustup .cargo/bin .cargo/registry .cargo/git .m2/repository .nuget/packages .tool-versions
		.local/lib .local/pipx .local/share/pipx .local/share/uv/python .local/share/uv/tools .local/share/virtualenvs
		.local/share/mise .local/share/fnm .local/share/pnpm .virtualenvs
		.cache/pypoetry/virtualenvs .cache/node/corepack .cache/ms-playwright .cache/puppeteer`)

	// toolchainVariables name folders, which are shown along with the variable.
	toolchainVariables = strings.Fields(`
		GOROOT PYENV_ROOT VIRTUAL_ENV CONDA_PREFIX NVM_DIR VOLTA_HOME COREPACK_HOME
		RUSTUP_HOME JAVA_HOME DOTNET_ROOT ASDF_DIR ASDF_DATA_DIR PLAYWRIGHT_BROWSERS_PATH`)

	// plainVariables pass as they are, and so does LC_*.
	plainVariables = strings.Fields(`
		LANG LANGUAGE TZ USER LOGNAME PYENV_VERSION PYTHONDONTWRITEBYTECODE RUSTUP_TOOLCHAIN CARGO_HOME CC CXX CGO_ENABLED
		CONDA_EXE CONDA_PYTHON_EXE CONDA_SHLVL CONDA_DEFAULT_ENV NVM_BIN NVM_INC SDKMAN_DIR SDKMAN_CANDIDATES_DIR SDKMAN_PLATFORM`)

	// goVariables pass too, whether from the environment or from `go env -w`.
	goVariables = strings.Fields(`GOPATH GOMODCACHE GOFLAGS GOTOOLCHAIN GOEXPERIMENT GOPRIVATE GONOSUMDB GOSUMDB`)

	// linkedPrograms are often links from a folder on PATH into their installation.
	linkedPrograms = strings.Fields(`go node npm python3 java`)

	// installationMarks are files that tell a toolchain's own folder from any
	// other that has a bin, such as a project or ~/.local.
	installationMarks = strings.Fields(`pyvenv.cfg conda-meta pkg/tool include/node lib/jvm.cfg lib/rustlib lib/ruby lib/python3*/os.py Cellar`)
)

// showToolchains shows what it takes to run the user's compilers and test
// runners, and returns the environment that finds them.
func (v *view) showToolchains(program string, outside []string) []string {
	env := slices.DeleteFunc(slices.Clone(outside), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return !strings.HasPrefix(name, "LC_") && !slices.Contains(plainVariables, name) && !slices.Contains(toolchainVariables, name)
	})
	var folders, path []string
	for _, name := range homeToolchains {
		folders = append(folders, filepath.Join(v.home, name))
	}
	for _, name := range toolchainVariables {
		folders = append(folders, proc.Getenv(outside, name))
	}
	if cargo := proc.Getenv(outside, "CARGO_HOME"); cargo != "" {
		folders = append(folders, cargo+"/registry", cargo+"/git")
	}
	for _, dir := range filepath.SplitList(proc.Getenv(outside, "PATH")) {
		if filepath.IsAbs(dir) && !slices.Contains(path, dir) {
			path = append(path, dir)
			folders = append(folders, v.installation(dir)...)
		}
	}
	for _, name := range append([]string{program}, linkedPrograms...) {
		if found, err := proc.LookPath(name, outside); err == nil {
			folders = append(folders, v.installation(filepath.Dir(v.resolveOutside(found)))...)
		}
	}
	goEnv, goFolders := v.goSettings(outside)

	// Parents go first, so that their children need no mounts of their own.
	folders = append(folders, goFolders...)
	slices.Sort(folders)
	for _, folder := range slices.Compact(folders) {
		_ = v.show(folder) // these are guesses, and most don't exist
	}
	_ = v.show(program)
	return proc.Setenv(append(env, goEnv...),
		"HOME="+v.home, "PATH="+strings.Join(path, ":"),
		"XDG_CACHE_HOME="+cacheDir, "npm_config_cache="+cacheDir+"/npm",
		"COREPACK_HOME="+cmp.Or(proc.Getenv(outside, "COREPACK_HOME"), v.home+"/.cache/node/corepack"),
		"PLAYWRIGHT_BROWSERS_PATH="+cmp.Or(proc.Getenv(outside, "PLAYWRIGHT_BROWSERS_PATH"), v.home+"/.cache/ms-playwright"),
		// Fail at once for want of a network, instead of after retries.
		"GOPROXY=off", "CARGO_NET_OFFLINE=true", "npm_config_fetch_retries=0", "npm_config_update_notifier=false", "PIP_RETRIES=0",
		"GIT_OPTIONAL_LOCKS=0",
	)
}

// installation returns the folders to show for a folder of programs: itself,
// and its parent if that is a toolchain's.
func (v *view) installation(bin string) []string {
	resolved := v.resolveOutside(bin)
	if resolved == "" || v.shows(resolved) {
		return []string{bin}
	}
	parent := filepath.Dir(resolved)
	marked := func(mark string) bool {
		found, _ := filepath.Glob(filepath.Join(parent, mark))
		return len(found) > 0
	}
	manager := filepath.Base(resolved) == "shims" && exists(parent+"/versions")
	if parent != v.home+"/.local" && (manager || slices.ContainsFunc(installationMarks, marked)) {
		return []string{bin, parent}
	}
	return []string{bin}
}

// goSettings returns Go's variables and its module cache, which also holds the
// toolchains that it downloads. The file that `go env -w` writes is not shown,
// since a proxy's address in it may hold a password.
func (v *view) goSettings(outside []string) (env, folders []string) {
	config := cmp.Or(proc.Getenv(outside, "XDG_CONFIG_HOME"), v.home+"/.config")
	saved, _ := os.ReadFile(cmp.Or(proc.Getenv(outside, "GOENV"), config+"/go/env")) // usually there is none
	settings := append(strings.Split(string(saved), "\n"), outside...)
	for _, name := range goVariables {
		if value := proc.Getenv(settings, name); value != "" {
			env = append(env, name+"="+value)
		}
	}
	gopath, _, _ := strings.Cut(cmp.Or(proc.Getenv(env, "GOPATH"), v.home+"/go"), ":")
	return env, []string{cmp.Or(proc.Getenv(env, "GOMODCACHE"), gopath+"/pkg/mod"), gopath + "/pkg/sumdb"}
}
