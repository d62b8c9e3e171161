package mutate

func init() {
	const journal, history = "change/journal", "change/history"
	guards = append(guards, []guard{
		{"what a swap displaced is checked", journal + "/transfer.go", "!now.SameContent(expected)", "!now.Exists()", journal + " TestASaveBetweenTheCheckAndTheRenameIsKept"},
		{"a file that is being written stays", journal + "/transfer.go", "case !settled:", "case !settled && false:", journal + " TestAFileThatIsOpenForWritingStaysInPlace"},
		{"a displaced save is never swept", journal + "/stage.go", "case left.SameContent(f.Before) || left.SameContent(f.After):", "case true:", journal + " TestASaveThatACrashLeftDisplacedIsKeptBesideItsFile"},
		{"a patch writes no secret name", journal + "/inspect.go", "fault.CodeOf(err) == fault.Forbidden", `fault.CodeOf(err) == "never"`, journal + " TestASecretNameIsRefusedBelowAFileThatBecomesAFolder"},
		{"pruning spares the last day", journal + "/prune.go", "total <= maxBytes || age < spared", "total <= maxBytes", journal + " TestPrune"},
		{"the limit on backups", history + "/history.go", "h.journal.Unprunable()+bytes > limit", "false", history + " TestPastFourTimesTheBudgetAChangeIsRefusedAndUndoStillWorks"},
		{"an overlap writes nothing", history + "/undo.go", "if len(plan.Conflicts) > 0 {", "if false {", history + " TestUndoKeepsLaterEditsAndShowsBothWhereTheyOverlap"},
		{"an undo is bound to its preview", history + "/undo.go", "digest != plan.Digest()", "false", history + " TestOnlyWhatThePreviewShowedIsWritten"},
		{"only the window may redo", "operator/undo.go", "if request.Redo { //", "if false { //", history + " TestBesideAWindowOnlyItMayRedo"},
		{"overlapping edits don't merge", "change/merge.go", "samePlace || r.from < last.to", "r.from < last.to", "change TestMerge"},
		{"an undo keeps few versions in memory", "change/compose.go", "superseded > maxSuperseded", "superseded < 0", "change TestMergingManySetsKeepsFewVersionsInMemory"},
		{"a checkpoint before each input", "command/input.go", "job.tracked.BeforeInput(ctx, approval.ID)", "ctx.Err()", "command TestWhatATypedCommandDestroysComesBack"},
		{"a patch is replayed after a crash", "change/checkpoint/checkpoint.go", "t.accountSince(saved.asOf)", "", "change/checkpoint TestAKillJustAfterAPatchCountsNothingTwice"},
		{"a plant is in no changeset", "host/bridge/commands.go", ", Forbidden: b.planted.Forbidden", "", "command TestNoUndoBringsAPlantBack"},
		{"a sensitive link's target", "change/edit/plan.go", "return workspace.IsIn(name, target)", "return false", "change/edit TestWhatASensitiveLinkLeadsToIsSensitiveUnderItsOwnName"},
		{"unseen bytes wait for a person", "change/edit/reads.go", "if unseen && ", "if unseen && false && ", "change/edit TestAWholeFileFormOverUnseenBytesWaitsForAPerson"},
	}...)
}
