package mutate

func init() {
	guards = append(guards, []guard{
		{"Stop outlasts a restart", "host/stop.go", "h.stopped.Store(!errors.Is(err, fs.ErrNotExist))", "_ = err", "host TestStopOutlastsARestart"},
		{"an emptied settings file is broken", "platform/settings/store.go", "len(bytes.TrimSpace(data)) == 0", "len(data) < 0", "host TestSettingsThatWouldDropAProtectionAreRefused"},
		{"a named secret beats a wide exemption", "workspace/policy.go", "(!exempt || g.compare(exemption.specificity) >= 0)", "(!exempt && g.exact >= 0)", "workspace TestTheCloserOfAProtectionAndAnExemptionWins"},
		{"a lower local tier ends the old grant", "host/bridge/local.go", "!scope.Tier.Includes(grant.Tier) ||", "", "host TestOnlyLoweringTheLocalTierCancelsWork"},
		{"only local clients inherit a local grant's actions", "access/grant.go", "g.Origin == Local && view.Agent", "view.Agent", "host TestOnlyLoweringTheLocalTierCancelsWork"},
		{"a diff that was sent is on the record", "tools/shown.go", "if len(paths) == 0 {", "if true {", "operator TestSeenAgreesWithWhatWasSent"},
	}...)
}
