package shell

import (
	"path"
	"slices"
	"strings"

	"arenabridge/internal/workspace"
)

// certificates are the extensions of packages' trust stores and fixtures,
// which count as secret by name, and without which the packages break.
var certificates = []string{".pem", ".key", ".p12", ".pfx"}

// classOf is n's class, but for what packages publish: their certificates, and
// settings for editors and CI that nothing obeys where they lie.
func classOf(n workspace.Node) workspace.Class {
	published := n.Class == workspace.Sensitive || n.Class == workspace.Secret && !n.Dir && slices.Contains(certificates, strings.ToLower(path.Ext(n.Name)))
	if published && workspace.InPackage(n.Path) {
		return workspace.Ordinary
	}
	return n.Class
}
