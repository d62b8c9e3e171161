package mutate

func init() {
	const (
		mask    = "workspace/mask "
		table   = "tools TestNoToolCanSkipTheMask"
		twins   = mask + "TestProjectsThatDifferOnlyInTheirSecretsGiveTheSameAnswers"
		written = mask + "TestAMaskIsNeverWrittenAndNeverCarriesItsValueAway"
		records = "tools TestOurRecordsKeepNoSecret"
	)
	guards = append(guards, []guard{
		{"all that leaves is masked", "tools/release.go", "if !part.masked {", "if false {", table},
		{"what can't be checked is refused", "tools/release.go", "c.unchecked != nil", "false", mask + "TestWhatCannotBeCheckedIsWithheld"},
		{"a read is masked", "workspace/mask/read.go", "return stream, m.Check", "return raw, m.Check", table},
		{"a search counts masked text", "workspace/search/grep.go", "current && known.clean.Load() == version", "true", twins},
		{"a search can match a mask", "workspace/search/mask.go", "slices.ContainsFunc(options, mask.Overlaps)", "false", "workspace/mask TestASearchFindsAMaskAsAReadShowsIt"},
		{"an edit sees masked text", "change/patch/mask.go", "file.Data, err = m.Hide(file)", "_, err = m.Hide(file)", twins},
		{"a mask is never written", "workspace/mask/restore.go", "!bytes.Contains(v.real, []byte(written))", "false", written},
		{"a restored secret stays hidden", "workspace/mask/restore.go", "!from.byMask[text].bare && after.byMask[span.Mask].bare", "false", written},
		{"no edit in an encoding that garbles a secret", "change/edit/masked.go", "encoding.IsUTF8() || len(secrets) == 0", "true", written},
		{"no mask goes to another server", "tools/tool_servers.go", "mask.Count(string(exact)) > 0", "mask.Count() > 0", "extension/federation TestSecretsStayInTheKeyringAndOursStayWithUs"},
		{"a secret in UTF-32", "workspace/mask/form.go", "!bytes.Contains(data, []byte{0, 0, 0})", "true", mask + "TestASecretIsHiddenAndRestoredInEveryWideEncoding"},
		{"a Chinese name in GBK or UTF-16", "workspace/mask/masker.go", "f.widen(found), named)", "f.widen(found), named[:0])", mask + "TestAPasswordUnderAChineseNameIsHiddenAndRestoredInEveryEncoding"},
		{"no guess at part of a secret", "workspace/mask/masker.go", "splits(spans, l.Start) || ", "", mask + "TestWhatAnAgentWritesCannotTestPartOfASecret"},
		{"a hard link to a secret", "workspace/mask/project.go", "secret.stamp.SameFile(file.Stamp)", "secret.settled && false", mask + "TestAHardLinkToASecretFileIsSecret"},
		{"half a secret is held back", "command/shell/output/log.go", "!ended {", "!ended && false {", "tools TestASecretThatIsPrintedInTwoHalvesIsHidden"},
		{"output in a wrong encoding", "workspace/mask/output.go", "s.form == narrow", "false", "tools TestNoEncodingDisguisesASecretInOutput"},
		{"a typed password", "platform/proc/echo_unix.go", "hides = err == nil &&", "hides = false && err == nil &&", records},
		{"events are masked", "platform/ledger/event.go", `mask.Record(charset.Clip(text, limit+unmaskedRoom, ""))`, "text", records},
		{"actions are masked", "action/store.go", "key, b.masked)", "key, b.whole)", records},
		{"copies of secret files", "workspace/secret_names.go", "if !mayBeCopy(name) {", "if true {", "workspace TestCredentialFilesAndTheirCopiesAreSecret"},
	}...)
}
