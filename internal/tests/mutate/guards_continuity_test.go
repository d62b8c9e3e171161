package mutate

func init() {
	const (
		notBack = "access TestWhoMayNotComeBack"
		limits  = "access TestAbsenceHasItsLimits"
		final   = "host/bridge TestAnEndOnPurposeIsFinal"
		oauth   = "agent/pairing/oauth"
		private = oauth + " TestADocumentIsNeverFetchedFromAPrivateAddress"
		bad     = oauth + " TestABadDocumentIsRefusedAndSpendsNoCode"
		restart = oauth + " TestASignInOutlastsARestartAndStillCatchesTheft"
	)
	guards = append(guards, []guard{
		// Who may come back.
		{"a failed Continue gains no time", "access/absent.go", "g.awaySince = a.ServerPins, a.Since", "g.awaySince = a.ServerPins, time.Time{}", "host/bridge TestAFailedOrCancelledContinueCanBeTriedAgain"},
		{"a revocation is saved", "access/registry.go", "if g.Origin == Paired {", "if false {", notBack},
		{"an absent agent can be revoked", "access/registry.go", "return a.ID == id", "return false", notBack},
		{"revoking all reaches the absent", "access/registry.go", "r.Dismiss(by, reason)", "", notBack},
		{"the ledger outranks the file", "access/file.go", "change.Status != paused", "false", notBack},
		{"Stop reaches closed folders", "access/file.go", "stop.Seq < change.Seq", "stop.Seq >= 0", notBack},
		{"so does a Stop that is off the record", "access/file.go", "resume.Seq < change.Seq", "resume.Seq >= 0", notBack},
		{"a returning tier is the recorded one", "access/file.go", "change.Tier == string(a.Tier)", "true", notBack},
		{"an agent returns to its own folder", "access/file.go", "change.WorkspaceID == r.config.WorkspaceID", "true", notBack},
		{"seven days", "access/absent.go", "time.Since(a.Since).Abs() > AbsenceLimit", "false", limits},
		{"expiry while absent", "access/absent.go", "time.Now().After(a.Expires)", "false", limits},
		{"only paired agents return", "access/absent.go", "g.Origin == Paired && ", "", "access TestOnlyAPairedAgentWithATokenIsKept"},
		{"a proof needs the token", "access/proof.go", `SameSecret(g.token.sign("agent\n"+nonce), who)`, "true", "access TestAProofNeedsALiveGrantsTokenAndNamesOneAddress"},
		{"Disconnect is final", "host/bridge/link.go", "b.link != nil && !b.link.wasOnline.Load()", "true", final},
		{"connecting afresh is final", "host/bridge/link.go", `b.Registry.Dismiss(ledger.ByBridge, "the operator connected without it")`, "", final},
		{"continuing needs confirming", "operator/continue.go", "!request.Confirm", "false", "host/bridge TestContinueLetsTheSameAgentsBackAndNoMore"},
		{"a key outlasts a restart", "tools/restart.go", "if c.grant.Continued {", "if false {", "host/bridge TestAKeyedCallIsNotMadeAgainAfterARestart"},
		{"notes stay in their folder", "platform/ledger/succession.go", "first[0].WorkspaceID != workspaceID", "false", "host/bridge TestNotesPassDownALineOfSuccessors"},

		// OAuth.
		{"PKCE's verifier", "agent/pairing/oauth/token.go", `!access.SameSecret(challengeOf(form.Get("code_verifier")), f.challenge)`, "false", oauth},
		{"PKCE's method", "agent/pairing/oauth/request.go", `query.Get("code_challenge_method") != "S256"`, "false", oauth},
		{"a code's client", "agent/pairing/oauth/token.go", "clientID != f.clientID", "false", oauth},
		{"a code's redirect", "agent/pairing/oauth/token.go", `cmp.Or(form.Get("redirect_uri"), f.redirectURI) != f.redirectURI`, "false", oauth},
		{"a code's second use", "agent/pairing/oauth/token.go", `s.end(f, "its authorization code was used twice")`, "", oauth},
		{"a registered redirect", "agent/pairing/oauth/redirect.go", "portless(registered) == portless(given)", "portless(given) != \"\"", oauth},
		{"plain HTTP only on loopback", "agent/pairing/oauth/redirect.go", "return to, to.isLoopback()", "return to, true", oauth},
		{"no open redirect", "agent/pairing/oauth/authorize.go", "(to.isFamiliar() || to.isLoopback())", "true", oauth},
		{"the resource", "agent/pairing/oauth/oauth.go", "!strings.EqualFold(resource, s.issuer()+resourcePath)", "false", oauth},
		{"a refresh token's client", "agent/pairing/oauth/token.go", "challengeOf(clientID) != f.refresh.Client", "false", restart},
		{"a stolen refresh token", "agent/pairing/oauth/token.go", `s.end(f, "an old refresh token was used again")`, "", restart},
		{"no fetch without a good code", "agent/pairing/oauth/flow.go", "s.config.Registry.IsOpen(code)", "true", oauth + " TestAClientMayBeKnownByItsDocument"},
		{"no fetch from a private address", "agent/pairing/oauth/document.go", "slices.ContainsFunc(addrs, isPrivate)", "false", private},
		{"no stranger's name through the proxy", "agent/pairing/oauth/document.go", "familiar && proxied", "proxied", private},
		{"a document names itself", "agent/pairing/oauth/document.go", "described.ID != asked.clientID", "false", bad},
		{"a document lists the redirect", "agent/pairing/oauth/document.go", "matches(own, asked.redirectURI)", `own != ""`, bad},
		{"a document's size", "agent/pairing/oauth/document.go", "len(data) > maxDocument", "false", bad},

		{"loopback never goes through a proxy", "platform/proxy/proxy.go", "if IsLoopback(target.Hostname()) {", "if false {", "platform/proxy TestTheRouteFollowsSettingsThenTheEnvironment"},
	}...)
}
