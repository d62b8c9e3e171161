//go:build e2e && linux

package e2e

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"arenabridge/internal/workspace/git/gittest"
)

// picture returns a PNG with a block of one colour, and enough noise to fill several answers.
func picture(t *testing.T, block color.Color) string {
	pixels := image.NewNRGBA(image.Rect(0, 0, 320, 180))
	_, _ = rand.NewChaCha8([32]byte{}).Read(pixels.Pix)
	draw.Draw(pixels, image.Rect(80, 45, 240, 135), image.NewUniform(block), image.Point{}, draw.Src)
	var out bytes.Buffer
	check(t, png.Encode(&out, pixels))
	return out.String()
}

func TestPicturesAndCommits(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	root, old, fresh := s.project.root, picture(t, color.NRGBA{200, 60, 60, 255}), picture(t, color.NRGBA{40, 110, 220, 255})
	git := func(arguments ...string) string {
		return gittest.Run(t, root, append([]string{"-c", "commit.gpgSign=false"}, arguments...)...)
	}
	git("init", "--quiet", "--initial-branch=main")
	git("config", "user.name", "Operator")
	git("config", "user.email", "operator@example.com")
	s.project.write("logo.png", old)
	git("add", "--all")
	git("commit", "--quiet", "--message", "first")
	gittest.Write(t, root, map[string]string{".git/hooks/pre-commit": "#!/bin/sh\necho 'lint: <b>fine</b>'\n"})
	agent := s.connect()
	s.loadAxe()
	shown := func(count string) {
		s.until(`[...document.querySelectorAll("main img")].filter((img) => img.naturalWidth === 320).length === ` + count)
	}

	t.Log("a binary file travels both ways, and the review shows it before and after")
	copied := filepath.Join(t.TempDir(), "copy.png")
	agent.expect(0, "Saved", "get", "logo.png", copied)
	if got, err := os.ReadFile(copied); string(got) != old {
		t.Errorf("got %d bytes and %v, want the %d of the image", len(got), err, len(old))
	}
	agent.expect(0, "image is saved as", "read", "logo.png")
	check(t, os.WriteFile(copied, []byte(fresh), 0o600))
	agent.expect(stillWaiting, "binary", "put", copied, "logo.png", "--wait", "0")
	shown("2")
	s.look("picture-review")
	s.click("Approve")
	s.seeNo("Before")
	agent.edit("Reword", "writer.go", "Field delimiter", "Field separator")
	s.see("Reword")
	s.click("Approve")
	s.seeNo("Reword")

	t.Log("a commit names its hooks, and its message can be edited across a reload")
	agent.expect(stillWaiting, "writer.go", "git", "commit", "-m", "Renew the logo", "--wait", "0")
	s.see("pre-commit", "with all your rights", "Operator <operator@example.com>")
	s.fill("Commit message", "换新标志")
	s.reloadPage()
	s.until(`document.querySelector("main textarea")?.value === "换新标志"`)
	shown("2")
	s.loadAxe()
	s.look("commit")
	s.click("Approve")
	s.waitFor("the commit", func() bool { return strings.HasPrefix(git("log", "--format=%s"), "换新标志\n") })
	s.seeNo("Commit message")

	t.Log("the operator's own commit speaks of no agent, and says when it is made")
	agent.edit("Rename", "writer.go", "Field separator", "Column separator")
	s.see("Rename")
	s.click("Approve")
	s.seeNo("Rename")
	s.click("Changes")
	s.click("Commit…")
	s.fill("Commit message", "Mine")
	s.seeNo("the operator")
	s.until(`document.querySelectorAll("main textarea").length === 1`)
	s.look("commit-own")
	s.click("Approve")
	s.waitFor("the commit", func() bool { return strings.HasPrefix(git("log", "--format=%s"), "Mine\n") })
	s.see("Committed as " + git("rev-parse", "HEAD")[:10])

	t.Log("the viewer shows an image")
	s.click("logo.png")
	shown("1")
	s.look("picture-viewer")
}
