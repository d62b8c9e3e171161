package mutate

const (
	inertTest   = "workspace/git TestReadingRunsAndWritesNothing"
	historyTest = "workspace/git TestSecretsStayHiddenInHistory"
	outsideTest = "workspace/git TestNothingOutsideTheFolderIsShown"
	hooksTest   = "change/commit TestHooksAreNamedRunAndHeard"
	formsTest   = "workspace/document TestNoFormOfAFileGivesASecretAway"
)

func init() {
	guards = append(guards, []guard{
		// Reading with git.
		{"git runs no file monitor", "workspace/git/run.go", `"core.fsmonitor=",`, `"core.other=",`, inertTest},
		{"git's diff writes no index", "workspace/git/run.go", `"diff.autoRefreshIndex=false",`, `"diff.other=false",`, inertTest},
		{"git checks no signature", "workspace/git/run.go", `"log.showSignature=false",`, `"log.other=false",`, inertTest},
		{"git takes no lock", "workspace/git/run.go", `"GIT_OPTIONAL_LOCKS=0",`, ``, inertTest},
		{"git runs no hook", "workspace/git/run.go", `"core.hooksPath=" + os.DevNull,`, `"core.other="+os.DevNull,`, inertTest},
		{"git runs no filter", "workspace/git/run.go", `"-c", key+"=", `, ``, inertTest},
		{"a filter's odd name", "workspace/git/run.go", `if strings.Contains(key, "=") {`, `if false {`, "workspace/git TestAFilterThatCannotBeSwitchedOffIsRefused"},
		{"git fetches nothing", "workspace/git/run.go", `"GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none",`, ``, "workspace/git TestAPartialCloneFetchesNothing"},
		{"git runs no external diff", "workspace/git/diff.go", `"--no-ext-diff", `, ``, inertTest},
		{"git's diff converts no text", "workspace/git/diff.go", `"--no-textconv", `, ``, inertTest},
		{"git's blame converts no text", "workspace/git/history.go", `"--no-textconv", `, ``, inertTest},
		{"git is not the project's own program", "workspace/git/git.go", `return isBelow(c.workspace.Root(), dir)`, `return false`, inertTest},
		{"git's status stays out of submodules", "workspace/git/status.go", `, "--ignore-submodules=dirty"`, ``, "workspace/git TestASubmoduleIsReadOnlyWhenNamed"},
		{"git's diff stays out of submodules", "workspace/git/diff.go", `"--submodule=short", `, ``, "workspace/git TestASubmoduleIsReadOnlyWhenNamed"},
		{"a planted .git file", "workspace/git/git.go", `!belongs(nested, root, `, `false && !belongs(nested, root, `, "workspace/git TestASubmoduleIsReadOnlyWhenNamed"},
		{"a revision is no option", "workspace/git/revision.go", `unfitRevision.MatchString(end)`, `false`, "workspace/git TestARevisionIsNeverAnOption"},
		{"a revision names a commit", "workspace/git/revision.go", `cmp.Or(end, "HEAD") + "^{commit}"`, `cmp.Or(end, "HEAD")`, historyTest},
		{"a secret file's old name", "workspace/git/diff.go", `r.workspace.Classify(from) == workspace.Secret || `, ``, historyTest},
		{"a binary file printed as text", "workspace/git/diff.go", `strings.Contains(file.hunks, "\x00")`, `false`, historyTest},
		{"the line above a hunk", "workspace/git/hunks.go", `lines[i] = start[0] + "\n"`, ``, historyTest},
		{"the middle of a key in a hunk", "workspace/git/hunks.go", `len(text) >= 40 && keyLine.MatchString(text)`, `false`, historyTest},
		{"git is confined to the folder", "workspace/git/git.go", `name := r.fromTop(rel); name != "."`, `name := r.fromTop(rel); false`, outsideTest},
		{"git means the same repository", "workspace/git/run.go", `, "GIT_CEILING_DIRECTORIES="+filepath.Dir(r.Top)`, ``, outsideTest},

		// Commits.
		{"a commit's tier", "tools/tool_git.go", `if !c.grant.Tier.Includes(access.TierCode) {`, `if false {`, "change/commit TestWhatCannotBeCommittedIsRefusedAtOnce"},
		{"a commit holds no secret file", "workspace/git/draft.go", `r.workspace.Classify(rel) == workspace.Secret`, `workspace.Secret == ""`, "change/commit TestAFolderLeavesOutWhatIsSecretOrIgnored"},
		{"a commit holds no link to a secret", "workspace/git/draft.go", `r.check(ctx, rel) != nil`, `rel == ""`, "change/commit TestAHardLinkToASecretIsLeftOut"},
		{"a hook adds nothing to a commit", "workspace/git/commit.go", `tree != c.tree`, `tree == ""`, hooksTest},
		{"only the hooks that were shown", "workspace/git/commit.go", `programs.Digest != c.Programs.Digest`, `programs.Digest == ""`, hooksTest},
		{"a commit's parent", "workspace/git/commit.go", `before.before.ID != file.Before.ID || `, ``, "change/commit TestOtherCommitsMatterOnlyIfTheyTouchTheFiles"},

		// Other forms of a file.
		{"base64 of a secret", "tools/base64.go", `!bytes.Equal(c.hideBytes(from.path, data), data)`, `bytes.Equal(data, nil)`, formsTest},
		{"base64 of a document's secret", "tools/base64.go", `c.hideIn(from.path, words.Text) != words.Text`, `false`, formsTest},
		{"a document's words are masked", "tools/read_document.go", `c.hideIn(from.path, found.Text)`, `found.Text`, formsTest},
	}...)
}
