package mutate

func init() {
	const (
		sandbox = "command/shell/sandbox/"
		planted = "command/planted/"
		obeyed  = "command TestTheSandboxLeavesNothingThatOtherProgramsObey"
		history = "command/shell TestSandboxHidesGitsPrivateHistory"
		network = "command TestAGrantsSandboxedCommandsShareOneLocalhost"
	)
	guards = append(guards, []guard{
		// The sandbox.
		{"the sandbox has no network", sandbox + "sandbox.go", "		return alone\n	}\n	join", "		return append(alone, `--share-net`)\n	}\n	join", "command/shell TestSandboxReachesNoSocket"},
		{"a shared localhost is not the host's", sandbox + "sandbox.go", "slices.Concat(join, alone,", "slices.Concat(join[:0], alone,", network},
		{"each grant has its own localhost", "command/queue.go", "job.request.Network = q.network(grant)",
			"for _, first := range q.networks { q.networks[grant.ID] = first }; job.request.Network = q.network(grant)", network},
		{"a localhost ends with its grant", "command/servers.go", "			network.Close()\n", "", network},
		{"the sandbox's environment", sandbox + "toolchain.go", `return !strings.HasPrefix(name, "LC_") &&`, "return false &&", "command/shell TestSandboxHidesHomeAndState"},
		{"the sandbox hides the state folder", sandbox + "view.go", `if v.state != "" && !within(v.root, v.state)`, "if false", "command/shell TestSandboxHidesHomeAndState"},
		{"the sandbox hides secret files", sandbox + "cover.go", "			c.mask(name)\n", "", "command/shell TestSandboxCoversProtectedNames"},
		{"the sandbox freezes sensitive files", sandbox + "cover.go", "range plan.Sensitive {", "range plan.Sensitive[:0] {", "command/shell TestSandboxCoversProtectedNames"},
		{"the sandbox pins their folders", sandbox + "cover.go", "len(pins) > 0", "false", "command/shell TestSandboxCoversProtectedNames"},
		{"the sandbox freezes what links lead to", sandbox + "cover.go", "range plan.Obeyed {", "range plan.Obeyed[:0] {", "command/shell TestSandboxFreezesWhatASensitiveLinkLeadsTo"},
		{"the sandbox hides git's settings", sandbox + "git.go", "slices.Contains(harmlessSettings, name)", `slices.Contains(harmlessSettings, name) || strings.HasSuffix(name, ".url")`, history},
		{"the sandbox hides the reflog", sandbox + "history.go", "c.maskFolder(name)", "", history},
		{"the sandbox hides the stash", sandbox + "history.go", "resolve(stash) == stash", "false", history},
		{"the sandbox hides a packed stash", sandbox + "history.go", "packedStash.MatchString(refs)", "false", history},
		{"the sandbox's diffs leave secret files out", sandbox + "cover.go", "c.hideSecretDiffs(plan.Secret)", "", history},

		// What other programs obey.
		{"a planted sensitive file", planted + "sweep.go", "case obeyed:", "case obeyed && false:", obeyed},
		{"a planted repository", planted + "sweep.go", "repositories[n.Path] = true", "", obeyed},
		{"a planted bare repository", planted + "sweep.go", "!repositories[dir] && g.isBare(dir)", "false", obeyed},
		{"a planted hook", planted + "survey.go", "g.ws.ObeyedByGit(top)...", "g.ws.ObeyedByGit(top)[:0]...", obeyed},
		{"what is offered waits for a person", "command/offer.go", "Sensitive: true", "Sensitive: false", obeyed},
		{"a live hook when unattended", "workspace/hooks.go", "return strings.HasPrefix(fold(rel)", "return false && strings.HasPrefix(fold(rel)", "command TestALiveHookWaitsForAPersonWhenUnattended"},

		// Checkpoints.
		{"a stamp is trusted only once settled", "workspace/snapshot.go", "r.Settled && ", "", "workspace TestASnapshotDistrustsAFreshStamp"},
		{"what comes into view is not new", "change/checkpoint/update.go", "!hides(w.Old, name)", "true", "change/checkpoint TestEditingGitignoreNeitherCreatesNorHides"},
		{"a command can't hide its work", "change/checkpoint/walk.go", "return !w.running || ", "return true || ", "change/checkpoint TestEditingGitignoreNeitherCreatesNorHides"},
		{"a patch is not a command's", "change/checkpoint/own.go", "		if w.written {", "		if false {", "change/checkpoint TestAPatchIsNotLaidAtACommandsDoor"},
		{"a copy is synced before it is named", "change/store/store.go", "if err = s.syncPack(); err == nil {", "if err == nil {", "change/store TestAFaultAtEveryStep"},
		{"a damaged copy is never restored", "change/store/compress.go", "Sum(r.hash.Sum(nil)) != r.want", "false", "change/store TestDamageIsNoticed"},
	}...)
}
