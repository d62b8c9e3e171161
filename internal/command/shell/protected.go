package shell

import (
	"context"
	"path"
	"slices"
	"strings"
	"sync"

	"arenabridge/internal/workspace"
)

// packageFolders hold other people's published files.
var packageFolders = []string{"node_modules", "site-packages"}

// certificates are the extensions of packages' trust stores and fixtures,
// which count as secret by name, and without which the packages break.
var certificates = []string{".pem", ".key", ".p12", ".pfx"}

func inPackage(name string) bool {
	for part := range strings.SplitSeq(name, "/") {
		if slices.Contains(packageFolders, part) {
			return true
		}
	}
	return false
}

// classOf is n's class, but for what packages publish: their certificates, and
// settings for editors and CI that nothing obeys where they lie.
func classOf(n workspace.Node) workspace.Class {
	published := n.Class == workspace.Sensitive || n.Class == workspace.Secret && !n.Dir && slices.Contains(certificates, strings.ToLower(path.Ext(n.Name)))
	if published && inPackage(path.Dir(n.Path)) {
		return workspace.Ordinary
	}
	return n.Class
}

// scanBehind visits what links lead to in the workspace, and what the links in
// there lead to. It returns all the links. Whatever lies behind a sensitive
// link is obeyed under that link's name.
func scanBehind(ctx context.Context, ws *workspace.Workspace, links []string, visit func(workspace.Node) error) []string {
	var mu sync.Mutex
	for i := 0; i < len(links) && ctx.Err() == nil; i++ {
		// It fails for a link that leads nowhere, outside or to a secret.
		_ = ws.Scan(ctx, workspace.WalkOptions{Path: links[i], IncludeIgnored: true}, func(n workspace.Node) error {
			mu.Lock()
			defer mu.Unlock()
			if n.Link && !inPackage(n.Path) && !slices.Contains(links, n.Path) {
				links = append(links, n.Path)
			}
			return visit(n)
		})
	}
	return links
}
