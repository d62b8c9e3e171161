package mutate

func init() {
	const same = "workspace TestWalksSeeTheSameWithListingsAsWithout"
	guards = append(guards, []guard{
		{"a changed folder is listed again", "workspace/listing.go", " && known.stamp == stamp", "", same},
		{"a folder changed just now is listed again", "workspace/listing.go", "stamp.Settled(time.Now())", "!time.Now().IsZero()", "workspace TestOnlyASettledFolderIsSparedItsListing"},
		{"a new policy judges names again", "workspace/listing.go", "l.judgedBy == now", "l.judgedBy.rules != nil && l.judgedBy.ignores == now.ignores && l.judgedBy.ignored == now.ignored", same},
		{"a changed ignore file judges names again", "workspace/ignore.go", "source.dir, source.patterns))", `source.dir, ""))`, same},
		{"a mapped file is not indexed", "workspace/search/index.go", "!file.StampsWrites()", "false", "workspace/search TestWritesThroughAMemoryMapAreFound"},
		{"indexing ends with its grant", "workspace/search/index.go", "context.WithCancel(ctx)", "context.WithCancel(context.Background())", "workspace/search TestIndexingEndsWithItsAsker"},
	}...)
}
