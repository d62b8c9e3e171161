// Package access decides who may call, and with how much reach.
//
// Reach only ever shrinks on its way to an agent: the operator fixes a [Scope]
// on a pairing [Code], the agent may ask for less, the operator may approve
// less again, and the resulting [Grant] never changes. Codes and tokens are
// only ever kept as hashes. A code ends with its bridge. A paired agent is then
// [Absent], and its token opens nothing until the operator lets it back in.
package access

import (
	"slices"
	"strings"

	"arenabridge/internal/platform/fault"
)

// A Tier is a set of tools. Each includes the ones before it.
type Tier string

// The tiers, lowest first.
const (
	TierAsk  Tier = "ask"  // read
	TierPlan Tier = "plan" // and preview patches
	TierCode Tier = "code" // and propose them
	TierExec Tier = "exec" // and run commands
)

var tiers = []Tier{TierAsk, TierPlan, TierCode, TierExec}

// A CommandMode says what stands between an exec grant and the shell.
type CommandMode string

// The command modes.
const (
	CommandsApprove CommandMode = "approve" // the operator does
	CommandsSandbox CommandMode = "sandbox" // the operating system does
	CommandsOpen    CommandMode = "open"    // nothing does
)

var commandModes = []CommandMode{CommandsApprove, CommandsSandbox, CommandsOpen}

var (
	errTier = fault.Define(fault.Invalid, "access.tier",
		"There is no tier named \"{tier}\".", "Use ask, plan, code or exec.")
	errCommandMode = fault.Define(fault.Invalid, "access.command_mode",
		"There is no command mode named \"{mode}\".", "Use approve, sandbox or open.")
	errModeWithoutExec = fault.Define(fault.Invalid, "access.mode_without_exec",
		"The {tier} tier runs no commands, so it has no command mode.", "Choose the exec tier, or leave the mode out.")
	errAboveCeiling = fault.Define(fault.Forbidden, "access.above_ceiling",
		"The {tier} tier is above the {ceiling} tier that this pairing allows.", "Choose {ceiling} or lower. More takes a new pairing code.")
)

// ParseTier returns the tier with the given name, in any letter case.
func ParseTier(name string) (Tier, error) {
	tier := Tier(strings.ToLower(name))
	if !slices.Contains(tiers, tier) {
		return "", errTier.With("tier", name)
	}
	return tier, nil
}

// Includes reports whether t allows all that other does.
func (t Tier) Includes(other Tier) bool {
	rank := slices.Index(tiers, other)
	return rank >= 0 && slices.Index(tiers, t) >= rank
}

// ParseCommandMode returns the mode with the given name; "" is approve.
func ParseCommandMode(name string) (CommandMode, error) {
	if name == "" {
		return CommandsApprove, nil
	}
	mode := CommandMode(strings.ToLower(name))
	if !slices.Contains(commandModes, mode) {
		return "", errCommandMode.With("mode", name)
	}
	return mode, nil
}

// A Scope is the whole reach of a code or a grant.
type Scope struct {
	Tier     Tier        `json:"tier"`
	Commands CommandMode `json:"commands,omitempty"` // set at the exec tier only
	Servers  []string    `json:"servers,omitempty"`  // the federated servers that existed when it was issued
	Pins     []string    `json:"-"`                  // which fix those servers as they then were
}

// ParseScope returns the scope with the given tier and command mode.
func ParseScope(tierName, modeName string) (Scope, error) {
	tier, err := ParseTier(tierName)
	if err != nil {
		return Scope{}, err
	}
	mode, err := ParseCommandMode(modeName)
	switch {
	case err != nil:
		return Scope{}, err
	case tier == TierExec:
		return Scope{Tier: tier, Commands: mode}, nil
	case mode != CommandsApprove:
		return Scope{}, errModeWithoutExec.With("tier", tier)
	}
	return Scope{Tier: tier}, nil
}

// Narrow returns s at the named tier, which may not be higher. "" keeps s.
func (s Scope) Narrow(tierName string) (Scope, error) {
	if tierName == "" {
		return s, nil
	}
	tier, err := ParseTier(tierName)
	if err != nil {
		return Scope{}, err
	}
	if !s.Tier.Includes(tier) {
		return Scope{}, errAboveCeiling.With("tier", tier).With("ceiling", s.Tier)
	}
	s.Tier = tier
	if tier != TierExec {
		s.Commands = ""
	}
	return s, nil
}

// Equal reports whether two scopes have the same reach.
func (s Scope) Equal(other Scope) bool {
	return s.Tier == other.Tier && s.Commands == other.Commands && slices.Equal(s.Servers, other.Servers) && slices.Equal(s.Pins, other.Pins)
}
