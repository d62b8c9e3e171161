package mutate

func init() {
	guards = append(guards, []guard{
		{"a remembered command is exact", "command/remembered.go", "p.Command == other.Command && ", "", "command TestAnAlwaysAllowedCommandOutlivesARestartUntilItIsForgotten"},
		{"a remembered command stays in the sandbox", "command/remembered.go", "grant.Commands != access.CommandsApprove || ", "", "command TestAlwaysAllowingOpensNoWayOutOfTheSandbox"},
		{"a grant's permit is its own", "command/remembered.go", "p.grant != nil && p.grant != grant", "false", "command TestAGrantsPermitIsListedAndIsItsAlone"},
		{"the sandbox gets none of a profile's functions", "command/shell/profile.go", "case sandboxed && (", "case false && (", "command/shell TestTheSandboxGetsOnlyAProfilesToolchains"},
	}...)
}
