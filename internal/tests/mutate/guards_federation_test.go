package mutate

func init() {
	const dir = "extension/federation"
	guards = append(guards, []guard{
		{"a grant gains no later server", dir + "/offer.go", "if !slices.Contains(pins, s.pin) {", "if false {", dir + " TestAGrantNeverGainsATool"},
		{"a grant gains no later read-only mark", dir + "/offer.go", `if !slices.Contains(pins, s.pin+"/"+t.Digest) {`, "if false {", dir + " TestAGrantNeverGainsATool"},
		{"always allowing lapses with the tool", dir + "/tools.go", "AlwaysAllow: allowed == d.Digest", `AlwaysAllow: allowed != ""`, dir + " TestAChangedToolGetsNeitherAWaitingCallNorItsMark"},
		{"a call is of the tool that was shown", dir + "/call.go", "now.Digest == t.Digest", "true", dir + " TestAChangedToolGetsNeitherAWaitingCallNorItsMark"},
		{"a withdrawn mark stops a waiting call", dir + "/call.go", "if err := permit(); err != nil {", "if err := permit(); false {", dir + " TestAWithdrawnMarkStopsACallThatWaits"},
		{"a child gets none of our variables", dir + "/dial.go", "return !inherited.MatchString(entry)", "return false", dir + " TestAChildGetsOnlyTheVariablesThatProgramsNeed"},
		{"a server's secrets stay out of its text", dir + "/answer.go", `m.hide(strings.Join(lines, "\n"))`, `strings.Join(lines, "\n")`, dir + " TestAWholeAnswerIsPassedOnWithoutItsSecrets"},
		{"a server's secrets stay out of its attachments", dir + "/answer.go", "attached.hidden(m)", "*attached", dir + " TestAWholeAnswerIsPassedOnWithoutItsSecrets"},
		{"a saved secret stays with its host", dir + "/edit.go", "from != to &&", "from != to && false &&", dir + " TestAnEditKeepsSecretsAndMarksOnlyWhereTheyBelong"},
		{"we are not our own server", dir + "/link.go", `strings.EqualFold(result.ServerInfo.Name, "arenabridge")`, `strings.EqualFold(result.ServerInfo.Name, "")`, dir + " TestADisguisedBridgeIsRefusedWhenItSaysItsName"},
		{"plain HTTP is for loopback", dir + "/config.go", `u.Scheme == "http" && !loopback(u)`, "false", dir + " TestPlainHTTPIsForLoopbackOnly"},
	}...)
}
