//go:build interop

package lsp_test

import (
	"os"
	"runtime"
	"strings"
	"testing"

	"arenabridge/internal/command/shell"
	"arenabridge/internal/extension/lsp"
	"arenabridge/internal/platform/fault"
)

const blanked = "Protected source files count as empty: 1."

// withReal runs a test against a real server, in the real sandbox and with none.
func withReal(t *testing.T, name string, content files, test func(*rig)) {
	for mode, sandboxed := range map[string]bool{"sandboxed": true, "unconfined": false} {
		t.Run(mode, func(t *testing.T) {
			if sandboxed && runtime.GOOS != "linux" {
				t.Skip("only Linux has a sandbox")
			} else if sandboxed {
				check(t, shell.ProbeSandbox())
			}
			r := newRig(t, content, lsp.Choices{Enabled: []string{name}}, sandboxed)
			r.unattended.Store(sandboxed) // which a sandboxed server doesn't mind
			test(r)
			r.wantLives(1, 0)
			r.Stop()
			r.wantLives(1, 1)
		})
	}
}

func (r *rig) wantWords(query lsp.Query, words ...string) {
	r.t.Helper()
	got := r.answer(query).Text
	for _, word := range words {
		if !strings.Contains(got, word) {
			r.t.Errorf("%+v gave\n%s\nwhich lacks %q", query, got, word)
		}
	}
}

// wantRenamed checks that a rename replaces a name in the given files, and nothing else.
func (r *rig) wantRenamed(query lsp.Query, content files, names ...string) {
	r.t.Helper()
	want := files{}
	for _, name := range names {
		want[name] = strings.ReplaceAll(content[name], query.Symbol, query.NewName)
	}
	r.wantRename(query, want)
}

func (r *rig) wantNoSecret(query lsp.Query) {
	r.t.Helper()
	if got := r.answer(query).Text; strings.Contains(got, "hunter2") {
		r.t.Errorf("%+v gave %s", query, got)
	}
}

func TestGopls(t *testing.T) {
	content := files{
		"go.mod":     "module shop\n\ngo 1.21\n",
		"total.go":   "\ufeffpackage shop; /* 合计😀 */ func Total(n int) int { return n }\r\n\r\n// Price 是单价。\r\nconst Price = 3\r\n",
		"账单.go":      "package shop\n\nimport \"errors\"\n\nvar Label, Sum = \"总计😀 Price\", Total(Price)\nvar Err = errors.New(\"\")\nvar _ = func(Sum int) int { return Sum }(Sum)\n",
		"key/key.go": "package key\n\nconst Copy = Key\n", "key/private.go": "package key\n\nconst Key = \"hunter2\"\n",
	}
	withReal(t, "gopls", content, func(r *rig) {
		declaration, use := "total.go:1: package shop; /* 合计😀 */ func Total(n int) int { return n }", `账单.go:5: var Label, Sum = "总计😀 Price", Total(Price)`
		r.want(about("definition", "账单.go", 5, "Total"), declaration)
		r.wantRenamed(renaming("账单.go", 5, "Total", "Add"), content, "total.go", "账单.go")
		r.want(about("definition", "账单.go", 5, "Price"), "total.go:4: const Price = 3")
		r.want(about("references", "total.go", 1, "Total"), declaration, use, blanked)
		r.wantWords(about("hover", "账单.go", 5, "Price"), "const Price", "是单价")
		r.want(about("symbols", "total.go", 0, ""), "1: function Total", "4: constant Price")
		r.wantWords(about("symbols", "total.go", 0, "Label"), use)
		r.wantRefusal(renaming("账单.go", 5, "Total", "Price"), fault.Invalid, "conflicts")
		r.wantRefusal(renaming("账单.go", 7, "Sum", "All"), fault.Invalid, "more than one thing")
		r.want(about("definition", "账单.go", 7, "}(Sum"), use)

		r.want(about("definition", "账单.go", 6, "errors.New"), "Not shown: 1 outside the project folder, protected or unreadable.")
		r.wantWords(about("hover", "账单.go", 6, "New"), "not shown")
		r.wantNoSecret(about("hover", "key/key.go", 3, "Copy"))

		problems := about("diagnostics", "账单.go", 0, "")
		r.want(problems, "gopls reports no problems in 账单.go.", blanked)
		r.write(files{"total.go": strings.Replace(content["total.go"], "Price =", "Prize =", 1), "new.go": "package shop\nvar _ = Total(1)\n"})
		r.want(problems, "账单.go:5: error: undefined: Price", blanked)
		r.want(about("references", "total.go", 1, "Total"), "new.go:2: var _ = Total(1)", declaration, use, blanked)
		r.write(files{"total.go": content["total.go"]})
		check(r.t, os.Remove(r.path("new.go")))
		r.want(problems, "gopls reports no problems in 账单.go.", blanked)
		r.want(about("references", "total.go", 1, "Total"), declaration, use, blanked)
	})
}

func TestPyright(t *testing.T) {
	content := files{
		"shop.py":    "def total(n: int) -> int:\r\n    \"\"\"算出合计。\"\"\"\r\n    return n\r\n",
		"账单.py":      "\ufeffimport shop; label, due = \"总计😀\", shop.total(3)\r\nimport os\nprint(os.getcwd())\n",
		"key.py":     "from private import KEY\ncopy = KEY\n",
		"private.py": "from typing import Final\nKEY: Final = \"hunter2\"\n",
	}
	withReal(t, "pyright", content, func(r *rig) {
		declaration, use := "shop.py:1: def total(n: int) -> int:", `账单.py:1: import shop; label, due = "总计😀", shop.total(3)`
		r.want(about("references", "shop.py", 1, "total"), declaration, use, blanked)
		r.wantRenamed(renaming("shop.py", 1, "total", "合计"), content, "shop.py", "账单.py")
		r.want(about("definition", "账单.py", 1, "total"), declaration)
		r.wantWords(about("hover", "账单.py", 1, "shop.total"), "def total(n: int) -> int", "算出合计")
		r.want(about("symbols", "shop.py", 0, ""), "1: function total", "  1: variable n")

		r.wantWords(about("hover", "账单.py", 3, "getcwd"), "not shown")
		r.wantNoSecret(about("hover", "key.py", 2, "copy"))

		problems := about("diagnostics", "账单.py", 0, "")
		r.want(problems, "pyright reports no problems in 账单.py.", blanked)
		r.write(files{"shop.py": strings.ReplaceAll(content["shop.py"], "int", "str"), "new.py": "import shop\nshop.total('')\n"})
		r.wantWords(about("references", "shop.py", 1, "total"), "new.py:2: shop.total('')", use)
		r.wantWords(problems, "账单.py:1: error: ", `of type "str"`)
		r.write(files{"shop.py": content["shop.py"]})
		check(r.t, os.Remove(r.path("new.py")))
		r.want(about("references", "shop.py", 1, "total"), declaration, use, blanked)
		r.want(problems, "pyright reports no problems in 账单.py.", blanked)
	})
}

func TestTypeScript(t *testing.T) {
	content := files{
		"tsconfig.json": `{"compilerOptions": {"strict": true}}`,
		"shop.ts":       "/** 算出合计。 */\r\nexport function total(n: number) { return n }\r\n",
		"账单.ts":         "\ufeffimport * as shop from './shop'; export const label = '总计😀', due = shop.total(3)\r\n",
	}
	withReal(t, "typescript-language-server", content, func(r *rig) {
		declaration := "shop.ts:2: export function total(n: number) { return n }"
		use := "账单.ts:1: import * as shop from './shop'; export const label = '总计😀', due = shop.total(3)"
		r.want(about("references", "shop.ts", 2, "total"), declaration, use)
		r.wantRenamed(renaming("shop.ts", 2, "total", "合计"), content, "shop.ts", "账单.ts")
		r.want(about("definition", "账单.ts", 1, "total"), declaration)
		r.wantWords(about("hover", "账单.ts", 1, "total"), "total(n: number): number", "算出合计")
		r.want(about("symbols", "shop.ts", 0, ""), "2: function total")

		problems := about("diagnostics", "账单.ts", 0, "")
		r.want(problems, "typescript-language-server reports no problems in 账单.ts.")
		r.write(files{"shop.ts": strings.ReplaceAll(content["shop.ts"], "number", "string"), "new.ts": "import {total} from './shop'\ntotal('')\n"})
		r.wantWords(problems, "账单.ts:1: error: ", "of type 'string'")
		r.wantWords(about("references", "shop.ts", 2, "total"), "new.ts:2: total('')", use)
		r.write(files{"shop.ts": content["shop.ts"]})
		r.want(problems, "typescript-language-server reports no problems in 账单.ts.")
	})
}
