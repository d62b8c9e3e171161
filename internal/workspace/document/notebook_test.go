package document_test

import (
	"strings"
	"testing"

	"arenabridge/internal/action"
	"arenabridge/internal/host/hosttest"
)

// notebook is laid out as Jupyter saves one.
const notebook = `{
 "cells": [
  {
   "cell_type": "markdown",
   "source": "# 标题"
  },
  {
   "cell_type": "code",
   "metadata": {"source": "plot()"},
   "outputs": [
    {"data": {"image/png": "QUJD", "text/plain": ["<Figure>"], "application/json": {"a": 1}}},
    {"ename": "KeyError", "evalue": "\u001b[31m'x'", "traceback": []}
   ],
   "source": [
    "print(\"hi\")\n",
    "plot()"
   ]
  }
 ],
 "nbformat": 4
}
`

func TestANotebookIsEditedAsItWasRead(t *testing.T) {
	for name, saveAs := range map[string]func(string) string{
		"plain":        func(text string) string { return text },
		"BOM and CRLF": func(text string) string { return "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n") },
	} {
		h := hosttest.Start(t, hosttest.Files{"n.ipynb": saveAs(notebook)})
		r, want := reader{h.Pair("code"), t}, notebook
		edit := func(old, replacement, stored, storedAfter string) {
			t.Helper()
			asked := r.Call("edit_files", args{"edits": []args{{"path": "n.ipynb", "old_string": old, "new_string": replacement}}, "wait": 0})
			if asked.Status != action.Pending {
				t.Fatalf("%s: got %+v, want a pending patch", name, asked)
			}
			h.Approve(asked.ID)
			if want = strings.Replace(want, stored, storedAfter, 1); h.Tree()["n.ipynb"] != saveAs(want) {
				t.Fatalf("%s: got\n%s\nwant\n%s", name, h.Tree()["n.ipynb"], want)
			}
		}
		r.expect(file("n.ipynb"), "--- cell 1 (markdown) ---\n# 标题\n--- cell 2 (code) ---\nprint(\"hi\")\nplot()\n--- output ---\n",
			"[not shown: application/json, image/png]\n<Figure>\nKeyError: 'x'", "!QUJD")
		edit("plot()", "plot(\"a\")\nshow()", "    \"plot()\"\n", "    \"plot(\\\"a\\\")\\n\",\n    \"show()\"\n")
		edit("print(\"hi\")\nplot", "draw", "print(\\\"hi\\\")\\n\",\n    \"plot", "draw")
		r.expect(file("n.ipynb", "raw", true), `"nbformat": 4`)
		edit("show()", `show(\"b\")`, "show()", `show(\"b\")`)
	}
}
