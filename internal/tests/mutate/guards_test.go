package mutate

var guards = []guard{
	// Reach.
	{"the tier ceiling", "access/scope.go", "if !s.Tier.Includes(tier) {", "if false {", "agent/pairing TestPairingSurvivesRepeatsButNotStrangers"},
	{"a tool's tier", "tools/authorise.go", "if !grant.Tier.Includes(t.tier) {", "if false {", "tools TestEachTierIsOfferedAndAllowedOnlyItsTools"},
	{"the plan tier never writes", "change/edit/queue.go", "if !grant.Tier.Includes(access.TierCode) {", "if false {", "change/edit TestAPlanGrantOnlyPreviewsAndPagesALongDiff"},
	{"a grant sees only its own actions", "tools/tool_action.go", "view.OwnerID != c.grant.ID", "false", "tools TestAGrantSeesAndCancelsOnlyItsOwnActions"},
	{"only the window widens reach", "operator/operator.go", "if o.host.Window &&", "if false &&", "operator TestBesideAWindowTheCommandLineAddsNoModelOrTask"},

	// Pairing.
	{"a code's single use", "access/code.go", `code.holder != "" && code.holder != holder`, "false", "agent/pairing TestPairingSurvivesRepeatsButNotStrangers"},
	{"a code's expiry", "access/code.go", `code.holder == "" && time.Now().After(code.Expires)`, "false", "access TestACodeWorksOnceAndForThirtyMinutes"},
	{"a claim's verifier", "agent/pairing/pairing.go", "if !access.SameSecret(", "if false && !access.SameSecret(", "agent/pairing TestPairingSurvivesRepeatsButNotStrangers"},

	// Approvals.
	{"an approval's single use", "action/run.go", `next.Status, next.Expires = Running, ""`, `next.Status, next.Asked = Approved, false`, "action TestAnApprovalIsConsumedOnce"},
	{"an approval's digest", "action/decide.go", "decision.Digest != a.view.Digest", "false", "action TestAnApprovalIsBoundToWhatWasShown"},
	{"a revision voids an approval", "action/revise.go", "next.Status != Running {", "false {", "action TestAnApprovalIsBoundToWhatWasShown"},
	{"a preview waits for its agent", "action/decide.go", "if next.Asked {", "if true {", "action TestBothKeysAreNeededInEitherOrder"},
	{"the hash check at the write", "change/journal/inspect.go", "return now.SameContent(v) ||", "return now.Kind == v.Kind ||", "change/journal TestChangedFilesAreConflicts"},
	{"sensitive files when unattended", "change/edit/revision.go", "return !detail.Sensitive && !slices.ContainsFunc(detail.Paths(), q.protected)", "return true", "change/edit TestUnattendedModeNeverCoversSensitiveFilesOrLaterGrants"},
	{"later grants when unattended", "action/unattended.go", "slices.Contains(u.owners, ownerID)", "len(u.owners) > 0", "change/edit TestUnattendedModeNeverCoversSensitiveFilesOrLaterGrants"},
	{"remembered commands when unattended", "command/remembered.go", " || q.actions.Unattended().On", "", "command TestOnlyTheExactCommandIsRememberedAndNotWhileUnattended"},
	{"nothing runs off the record", "action/engine.go", "attached, events...); err != nil {", "attached, events...); false {", "action TestNothingRunsOffTheRecord"},

	// Listeners.
	{"the separation of credentials", "access/credential.go", "if !SameSecret(given, c.Token()) {", `if given == "" {`, "host TestEachListenerTakesOnlyItsOwnCredential"},
	{"a grant's token", "access/registry.go", "g.token == given", "given != digestOf(``)", "host TestOnlyLoweringTheLocalTierCancelsWork"},
	{"Host", "platform/httpguard/guard.go", "case !l.knowsHost(r.Host):", "case false:", "host TestEachListenerTakesOnlyItsOwnCredential"},
	{"Origin", "platform/httpguard/guard.go", "len(origins) == 1 && !l.knowsOrigin(origins[0])", "false", "host TestEachListenerTakesOnlyItsOwnCredential"},

	// Files and processes.
	{"the workspace boundary: paths", "workspace/resolve.go", `!ok || rel == ".." || strings.HasPrefix(rel, "../")`, "!ok && false", "workspace TestRefusedSpellings"},
	{"the workspace boundary: links", "workspace/sys_unix.go", "|unix.O_NOFOLLOW", "", "workspace TestLinks"},
	{"secret names", "workspace/secret_names.go", "case secretFolders[name], secretFiles[name], secretExtensions[extension]:", "case false:", "workspace TestTheFileListAgreesWithGit"},
	{"the state folder is secret", "host/bridge/bridge.go", "ours := []string{config.StateDir}", "ours := []string{}", "host TestTheStateFolderIsSecretInsideAWorkspace"},
	{"the scrubbed environment", "platform/proc/env.go", `strings.HasPrefix(strings.ToUpper(name), "ARENABRIDGE_")`, "false", "command/shell TestACommandFindsWhatTheTerminalFinds"},
	{"model keys leave the environment", "command/shell/start.go", "l.profile.Environ(options.Hidden...)", "l.profile.Environ()", "command/shell TestACommandFindsWhatTheTerminalFinds"},
	{"the sandbox mode confines", "command/queue.go", "grant.Commands == access.CommandsSandbox && !request.Unsandboxed", "false", "command TestLeavingTheSandboxWaitsAndSoDoesInputThere"},
	{"no remembered way out of the sandbox", "command/remembered.go", "shown.Mode == access.CommandsSandbox", "false", "command TestLeavingTheSandboxWaitsAndSoDoesInputThere"},

	// Skills.
	{"a skill's name rule", "extension/skills/install.go", "!installableName.MatchString(m.Name) || ", "", "extension/skills TestARefusedInstallWritesNothing"},
	{"one of several skills is never guessed", "extension/skills/offer.go", "switch len(fitting) {", "switch min(len(fitting), 1) {", "extension/skills TestOneOfSeveralSkillsIsChosen"},
	{"a skill's other fields are kept", "extension/skills/manifest.go", "m.Fields[key] = value", "", "extension/skills TestDescriptionsAsPeopleWriteThem"},
	{"a skill's links are not listed", "extension/skills/read.go", "!entry.IsDir() && !entry.Type().IsRegular(), ", "", "extension/skills TestOnlyListedFilesAreRead"},
	{"a zip's links are not installed", "extension/skills/source.go", "if !entry.Mode().IsRegular() {", "if false {", "extension/skills TestARefusedInstallWritesNothing"},
	{"containment: a file is in the listing", "extension/skills/read.go", `return "", errNoFile.With("path", file).With("name", content.Name)`, "listed = file", "extension/skills TestOnlyListedFilesAreRead"},
	{"containment: a zip stays in its folder", "extension/skills/source.go", `return nil, errEscapes.With("path", entry.Name)`, "", "extension/skills TestARefusedInstallWritesNothing"},
	{"skills_can_execute", "tools/tool_health.go", "skills_can_execute: false", "skills_can_execute: true", "tools TestWhatToolsSay"},
	{"allowed-tools grants nothing", "tools/tool_skills.go", "content, err := c.Skills.Read(args.Name)",
		"content, err := c.Skills.Read(args.Name); if len(content.AllowedTools) > 0 { c.grant.Tier = access.TierExec }", "extension/skills TestAMountedSkillIsDisclosedInStepsAndGrantsNothing"},
}
