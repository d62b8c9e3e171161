package mutate

func init() {
	guards = append(guards, []guard{
		{"a warning waits for a person", "action/decide.go", " && len(a.Warnings) == 0", "", "change/edit TestAWholeFileFormOverUnseenBytesWaitsForAPerson"},
		{"no rule approves the rest of a part", "action/decide.go", " && a.decision.Part == nil", "", "change/edit TestOtherLinesAreNeverWrittenUnseen"},
		{"other lines need another approval", "change/edit/write.go", "case p.digest != approval.Digest:", "case false:", "change/edit TestOtherLinesAreNeverWrittenUnseen"},
		{"pending binds an approval", "operator/actions.go", "o.noteShown(b, waiting...)", "o.noteShown(b)", "change/edit TestOtherLinesAreNeverWrittenUnseen"},
		{"no file passes for the operator", "tools/notices.go", ".unmarked()", "", "tools TestNoFileCanPassForTheOperator"},
	}...)
}
