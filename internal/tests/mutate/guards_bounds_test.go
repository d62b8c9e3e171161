package mutate

func init() {
	const (
		turns     = "platform/memory TestLargeWorkTakesTurnsWhileSmallWorkGoesOn"
		whileFull = "host TestWhileMemoryIsTakenLargeCallsAreToldWhenToRetryAndTheControlsAnswer"
		byName    = "host TestLargeWorkIsCountedOrRefusedByName"
		previews  = "host TestPreviewsStayWithinTheBudgetAndWhatWaitsIsKept"
		caches    = "host/storage TestACacheGoesWholeOnceItsUsersAreDoneWithIt"
	)
	guards = append(guards, []guard{
		{"planning ends with its request", "change/patch/plan.go", "if p.ended() != nil {", "if false {", "change/patch TestPlanningEndsWithItsRequest"},
		{"searching has a budget", "change/patch/plan.go", "p.work > maxWork", "false", "change/patch TestLimits"},
		{"calls in flight", "tools/session.go", "s.inFlight == maxInFlight", "false", "tools TestAGreedyGrantIsBusyAndOthersAreNot"},

		{"large work takes turns", "platform/memory/budget.go", "case held+more > maxSmall:", "case false:", turns},
		{"small work shares a pool", "platform/memory/budget.go", "b.pooled+more > poolSize", "false", "platform/memory TestAFullPoolAdmitsOnlyTrivialWork"},
		{"large work leaves room for what is kept", "platform/memory/kept.go", "c.beside+total > maxTogether", "false", "platform/memory TestLargeWorkLeavesRoomForWhatIsKept"},
		{"a closed claim takes nothing", "platform/memory/budget.go", "if c.closed {", "if false {", "platform/memory TestAClosedClaimTakesNothing"},
		{"large bodies share their room", "platform/httpguard/bodies.go", "b.room.Acquire(patience, size) != nil", "b.room.Acquire(patience, size) != nil && false", "platform/httpguard TestLargeBodiesShareTheirRoomAndSmallOnesNeedNone"},
		{"arguments are charged", "tools/authorise.go", "argumentCost*int64(len(c.request.Arguments))", "int64(0)", whileFull},
		{"a gathered answer is charged", "agent/gateway/gather.go", "x.gathered = c.size", "x.gathered = 0", "agent/gateway TestALargeAnswerThatIsStreamedUnaskedWaitsItsTurnToo"},
		{"a waiting patch can't outgrow the limit", "change/edit/refresh.go", "!q.fits(p, next.size)", "false", "change/edit TestWaitingPatchesStayWithinTheirMemoryWhenAFileGrows"},
		{"a patch's files are charged", "change/edit/plan.go", "return memory.Reserve(ctx, bytes)", "return nil", whileFull},
		{"a document is charged", "tools/read_document.go", "documentCost*s.file.Stamp.Size", "int64(0)", whileFull},
		{"a skill's file is charged", "tools/tool_skills.go", "textCost*info.Size()", "0*info.Size()", whileFull},
		{"a language server's file is charged", "tools/tool_lsp.go", "sourceCost*c.Workspace.LoadSize(args.Path)", "int64(0)", whileFull},
		{"a waiting call gives back its memory", "tools/await.go", "if f.wait > 0 {", "if false {", "host TestACallThatWaitsHoldsUpNoOtherLargeOne"},
		{"a patch's bytes in all", "change/patch/plan.go", "*p.loaded+written > MaxBytes", "false", byName},
		{"a model's answer is charged", "agent/gateway/exchange.go", "memory.NewContext(ctx, x.claim)", "ctx", "agent/gateway TestALargeAnswerWaitsItsTurnForMemory"},
		{"keyed answers share their room", "agent/gateway/replay.go", "r.evict(len(part)) > maxKeptBytes", "false", "agent/gateway TestAnswersUnderWayPushOutKeptOnesAndThenAreRefused"},
		{"a language server's message", "extension/lsp/wire.go", "w.N = maxMessage", "w.N = 1 << 40", "extension/lsp TestAnAnswerOverTheLimitIsRefusedByName"},
		{"a language server's open files", "extension/lsp/sync.go", "held > maxOpenBytes", "held < 0", "extension/lsp TestAServerStartsAfreshOnceItsOpenFilesAreTooLarge"},
		{"commands' output shares its room", "command/shell/output/archive.go", "if overBudget {", "if overBudget && false {", "command/shell/output TestInAFullRoomALogLosesItsMiddleSooner"},

		{"the largest parts give way", "host/storage/storage.go", "size > equal", "false", "host/storage TestTheLargestPartsGiveWayFirst"},
		{"freeing takes the diffs", "platform/ledger/prune.go", "return l.removeBlobs(ofAction)", "return nil", previews},
		{"what is pruned leaves the log", "platform/ledger/prune.go", "return l.emptyLog()", "return nil", "tools TestWhatIsPrunedLeavesTheFile"},
		{"what is pruned is overwritten", "platform/ledger/ledger.go", "secure_delete(ON)", "secure_delete(OFF)", "tools TestWhatIsPrunedLeavesTheFile"},
		{"a cache in use is kept", "host/storage/cache.go", "users == Nobody {", "users >= Nobody {", caches},
		{"an idle terminal keeps no cache", "host/storage/cache.go", "recent == 0 || users == OnlyServers", "recent < 0 || users == OnlyServers", caches},
	}...)
}
