//go:build bench && linux

package bench

import (
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"arenabridge/internal/host/hosttest"
	"arenabridge/internal/operator"
	"arenabridge/internal/workspace/git/gittest"
)

const (
	kib = 1 << 10
	mib = 1 << 20
	// envelope is room for the rest of a message, where a limit is on the whole of it.
	envelope = 512
)

// A trial is one way in which a call can be large.
type trial struct {
	tool, of     string
	usual, limit int    // a limit of 0 is none
	past         string // what the answer says past the limit
	// prepare sets up the work of size n, and returns the call's arguments.
	prepare func(l *lab, agent *hosttest.Agent, n int) args
}

func (t trial) name() string { return strings.TrimSuffix(t.tool, "/completions") + " " + t.of }

// plain is the preparation of a trial that needs no agent.
func plain(prepare func(l *lab, n int) args) func(*lab, *hosttest.Agent, int) args {
	return func(l *lab, _ *hosttest.Agent, n int) args { return prepare(l, n) }
}

// files writes n small files into a folder of their own, and returns their names.
func (l *lab) files(n int) []string {
	return each(n, func(i int) string { return l.write(fmt.Sprintf("%d/%d.txt", n, i), rowOf(i)) })
}

// spread writes rows of n bytes in all, in files of at most 16 MiB.
func (l *lab) spread(n int) []string {
	const most = 16 * mib
	return each((n+most-1)/most, func(i int) string { return l.write(fmt.Sprint(i, ".csv"), rows(min(most, n-i*most))) })
}

func (l *lab) committed(name, content string) string {
	gittest.Commit(l.b, l.dir, "Add "+name, map[string]string{name: content})
	return name
}

func edit(path, old, replacement string) args {
	return args{"path": path, "old_string": old, "new_string": replacement}
}

func editing(edits ...args) args { return args{"edits": edits} }

func firstRows(paths []string) args {
	return editing(each(len(paths), func(i int) args { return edit(paths[i], ",item,100000000000,", ",ITEM,100000000000,") })...)
}

func everyRow(path, old, replacement string) args {
	return editing(args{"path": path, "old_string": old, "new_string": replacement, "replace_all": true})
}

func patching(body string) args { return args{"patch": "*** Begin Patch\n" + body + "*** End Patch\n"} }

func chatting(prompt, answer int, stream bool) args {
	return args{"model": "model", "user": fmt.Sprint(answer), "stream": stream, "messages": []args{{"role": "user", "content": words(prompt)}}}
}

// nth makes all but the last of n calls, and returns the arguments of that one.
func nth(tool string, call func(i int) args) func(*lab, *hosttest.Agent, int) args {
	return func(l *lab, agent *hosttest.Agent, n int) args {
		for i := range n - 1 {
			succeed(l.b, agent, tool, call(i))
		}
		return call(n)
	}
}

func typing(text func(n int) string) func(*lab, *hosttest.Agent, int) args {
	return func(l *lab, agent *hosttest.Agent, n int) args {
		terminal := succeed(l.b, agent, "run_command", args{"command": "echo ready; cat >/dev/null", "terminal": true})
		return args{"id": terminal.ID, "text": text(n), "wait": 1}
	}
}

var trials = []trial{
	{"bridge_health", "files", 300, 0, "", plain(func(l *lab, n int) args { l.files(n); return args{} })},
	{"list_directory", "files", 300, 0, "", plain(func(l *lab, n int) args { return args{"path": filepath.Dir(l.files(n)[0])} })},
	{"find_files", "files", 300, 0, "", plain(func(l *lab, n int) args { return args{"glob": filepath.Dir(l.files(n)[0]) + "/*.txt"} })},
	{"search_files", "bytes", 4 * mib, 0, "", plain(func(l *lab, n int) args { l.write("a.csv", rows(n)); return args{"pattern": "item"} })},
	{"search_files", "line", 4 * mib, 0, "", plain(func(l *lab, n int) args { l.write("a.js", words(n)); return args{"pattern": `\w+ x`, "regex": true} })},
	{"search_files", "pattern", 20, 4096, "4096", plain(func(l *lab, n int) args { l.write("a.txt", words(mib)); return args{"pattern": words(n)} })},
	{"search_files", "context", 3, 50, "50", plain(func(l *lab, n int) args { l.write("a.csv", rows(mib)); return args{"pattern": "000,", "context": n} })},

	{"read_files", "files", 5, 200, "200", plain(func(l *lab, n int) args { return reading(l.files(n)...) })},
	{"read_files", "missing files", 5, 200, "200", plain(func(l *lab, n int) args {
		return reading(append(each(n-1, func(i int) string { return fmt.Sprint("no/", i, ".txt") }), l.files(2000)[0])...)
	})},
	{"read_files", "bytes", 4 * mib, 0, "", plain(func(l *lab, n int) args {
		return args{"files": []args{{"path": l.write("a.csv", rows(n)), "start_line": n / rowWidth}}}
	})},
	{"read_files", "binary bytes", 100 * kib, 64 * mib, "64 MiB", plain(func(l *lab, n int) args {
		return args{"files": []args{{"path": l.write("a.bin", string(binary(n)))}}, "encoding": "base64"}
	})},
	{"read_files", "pixels", 800_000, 80_000_000, "pixels", plain(func(l *lab, n int) args { return reading(l.write("a.png", picture(n))) })},
	{"read_files", "pages", 30, 0, "", plain(func(l *lab, n int) args { return reading(l.write("a.pdf", pdf(n))) })},
	{"read_files", "paragraphs", 5000, 0, "", plain(func(l *lab, n int) args {
		return reading(l.write("a.docx", wordFile(strings.Repeat(paragraph(words(100)), n))))
	})},
	{"read_files", "unpacked bytes", mib, 256*mib - kib, "256 MiB", plain(func(l *lab, n int) args {
		return reading(l.write("a.docx", wordFile(paragraph("first")+strings.Repeat(fmt.Sprintf("%-1024s", "<w:p/>"), n/kib))))
	})},
	{"read_files", "notebook bytes", 100 * kib, 64 * mib, "64 MiB", plain(func(l *lab, n int) args { return reading(l.write("a.ipynb", notebook(n))) })},

	{"lsp", "references", 100, 80_000, "", plain(func(l *lab, n int) args {
		return args{"action": "references", "path": l.write("a.names", strings.Repeat("name\n", n)), "line": 1, "symbol": "name"}
	})},
	{"lsp", "file bytes", 20 * kib, 16 * mib, "16 MiB", plain(func(l *lab, n int) args {
		return args{"action": "references", "path": l.write("a.names", "name\n"+words(n-5)), "line": 1, "symbol": "name"}
	})},
	{"lsp", "renamed uses", 1000, 0, "", plain(func(l *lab, n int) args {
		return args{"action": "rename", "path": l.write("a.names", strings.Repeat("name\n", n)), "line": 1, "symbol": "name", "new_name": "word"}
	})},

	{"git", "status", 300, 0, "", plain(func(l *lab, n int) args { return args{"action": "status", "path": filepath.Dir(l.files(n)[0])} })},
	{"git", "log", 10, 0, "", plain(func(l *lab, n int) args {
		for range n {
			gittest.Run(l.b, l.dir, "commit", "--allow-empty", "-m", "Go on")
		}
		return args{"action": "log", "limit": n}
	})},
	{"git", "blame", 100 * kib, 0, "", plain(func(l *lab, n int) args { return args{"action": "blame", "path": l.committed("a.csv", rows(n))} })},
	{"git", "diff", 800 * kib, 0, "", plain(func(l *lab, n int) args {
		return args{"action": "diff", "path": l.write(l.committed(fmt.Sprint(n, ".csv"), ""), rows(n))}
	})},
	{"git", "show", 100 * kib, 16 * mib, "16 MiB", plain(func(l *lab, n int) args {
		return args{"action": "show", "ref": "HEAD:" + l.committed("a.csv", rows(n))}
	})},
	{"git", "committed files", 5, 1000, "1,000 files", plain(func(l *lab, n int) args { return args{"action": "commit", "message": "Add", "paths": l.files(n)} })},
	{"git", "committed bytes", 100 * kib, 32 * mib, "32 MiB", plain(func(l *lab, n int) args {
		return args{"action": "commit", "message": "Add", "paths": []string{l.write(fmt.Sprint(n, ".csv"), rows(n))}}
	})},

	{"edit_files", "files", 5, 200, "200", plain(func(l *lab, n int) args {
		paths := l.files(n)
		return editing(each(n, func(i int) args { return edit(paths[i], "item", "ITEM") })...)
	})},
	{"edit_files", "file bytes", 20 * kib, 16 * mib, "16 MiB", plain(func(l *lab, n int) args { return firstRows([]string{l.write("a.csv", rows(n))}) })},
	{"edit_files", "bytes in all", 100 * kib, 64 * mib, "64 MiB", plain(func(l *lab, n int) args {
		return firstRows(each(4, func(i int) string { return l.write(fmt.Sprint(i, ".csv"), rows((n+7)/8)) }))
	})},
	{"edit_files", "diff bytes", 40 * kib, 32 * mib, "MiB", plain(func(l *lab, n int) args { return everyRow(l.write("a.csv", rows((n+1)/2)), "item", "ITEM") })},
	{"edit_files", "edits", 100, 0, "", plain(func(l *lab, n int) args {
		l.write("a.csv", rows(n*rowWidth))
		return editing(each(n, func(i int) args { return edit("a.csv", rowOf(i), strings.ToUpper(rowOf(i))) })...)
	})},
	{"edit_files", "notebook bytes", 100 * kib, 16 * mib, "16 MiB", plain(func(l *lab, n int) args {
		l.write("a.ipynb", notebook(n))
		return editing(each(5, func(i int) args { return edit("a.ipynb", fmt.Sprintf(`"cell %09d"`, i), fmt.Sprintf(`"CELL %09d"`, i)) })...)
	})},
	{"write_file", "request bytes", 20 * kib, 8*mib - envelope, "8 MiB", plain(func(_ *lab, n int) args {
		return args{"path": fmt.Sprint(n, ".csv"), "content": rows(n - n/(rowWidth+1))} // a line's ending takes two bytes
	})},
	{"write_file", "lines", 500, 1_000_000, "1000000 lines", plain(func(_ *lab, n int) args {
		return args{"path": fmt.Sprint(n, ".txt"), "content": strings.Repeat("a\n", n)}
	})},
	{"write_file", "binary bytes", 100 * kib, 6*mib - envelope, "8 MiB", plain(func(_ *lab, n int) args {
		return args{"path": fmt.Sprint(n, ".bin"), "content": base64.StdEncoding.EncodeToString(binary(n)), "encoding": "base64"}
	})},
	{"write_file", "waiting", 5, 50, "50", nth("write_file", func(i int) args { return args{"path": fmt.Sprint(i), "content": "a\n", "preview": true} })},
	{"apply_patch", "hunks", 1000, 0, "", plain(func(l *lab, n int) args {
		return patching("*** Update File: " + l.write("a.csv", rows(10*n*rowWidth)) + "\n" + joined(n, func(i int) string { return "@@\n-" + rowOf(10*i) + "+changed\n" }))
	})},
	{"apply_patch", "deleted bytes", 100 * kib, 64 * mib, "64 MiB", plain(func(l *lab, n int) args {
		return patching("*** Delete File: " + strings.Join(l.spread(n), "\n*** Delete File: ") + "\n")
	})},

	{"run_command", "length", 100, 100_000, "100", plain(func(_ *lab, n int) args { return args{"command": ": " + words(n-2)} })},
	{"run_command", "seconds", 300, 3600, "3600", plain(func(_ *lab, n int) args { return args{"command": "true", "timeout_seconds": n} })},
	{"run_command", "output", 4 * mib, 0, "", plain(func(l *lab, n int) args {
		path := filepath.Join(l.b.TempDir(), "log")
		hosttest.Check(l.b, os.WriteFile(path, []byte(rows(n)), 0o600))
		return args{"command": "cat " + path}
	})},
	{"run_command", "changed files", 300, 0, "", plain(func(_ *lab, n int) args {
		return args{"command": fmt.Sprintf("mkdir %d && cd %[1]d && seq %[1]d | split -l 1 -a 4", n)}
	})},
	{"run_command", "at once", 3, 64, "64", nth("run_command", func(i int) args { return args{"command": fmt.Sprint("sleep ", 200+i), "wait": 0} })},
	{"run_command", "terminals", 1, 8, "8 terminals", nth("run_command", func(i int) args {
		return args{"command": fmt.Sprintf("echo %d; cat", i), "terminal": true, "wait": 1} // it counts once it has started
	})},
	{"send_input", "bytes", 100, 64 * kib, "65536", typing(rows)},
	{"send_input", "line", 40, 4000, "4000", typing(func(n int) string { return words(n) + "\n" })},
	{"wait_for", "diff bytes", 600 * kib, 0, "", func(l *lab, agent *hosttest.Agent, n int) args {
		return args{"id": succeed(l.b, agent, "write_file", args{"path": "a.csv", "content": rows(n), "preview": true}).ID, "offset": n / 2, "wait": 0}
	}},
	{"cancel_action", "processes", 10, 0, "", func(l *lab, agent *hosttest.Agent, n int) args {
		return args{"id": succeed(l.b, agent, "run_command", args{"command": strings.Repeat("sleep 200 & ", n) + "wait", "wait": 1}).ID}
	}},

	{"report_progress", "to-dos", 5, 50, "50", plain(func(_ *lab, n int) args {
		return args{"todos": each(n, func(int) args { return args{"text": words(2 * kib)} })}
	})},
	{"report_progress", "bytes", 100, 2 * kib, "2 KiB", plain(func(_ *lab, n int) args { return args{"message": words(n)} })},
	{"list_skills", "skills", 30, 0, "", plain(func(l *lab, n int) args {
		for i := range n {
			l.addSkill(fmt.Sprint("skill-", i))
		}
		return args{}
	})},
	{"read_skill", "bytes", 20 * kib, 8 * mib, "8 MiB", plain(func(l *lab, n int) args {
		gittest.Write(l.b, l.skills, map[string]string{"notes/a.csv": rows(n)})
		return args{"name": "notes", "file": "a.csv"}
	})},
	{"next_task", "bytes", 500, 60 * kib, "", plain(func(l *lab, n int) args {
		operate[operator.Task](l.server, "AddTask", args{"text": words(n)})
		return args{}
	})},
	{"finish_task", "bytes", 500, 64 * kib, "64", func(l *lab, agent *hosttest.Agent, n int) args {
		operate[operator.Task](l.server, "AddTask", args{"text": "Look."})
		return args{"id": succeed(l.b, agent, "next_task", args{}).ID, "result": words(n)}
	}},
	{"other__say", "argument bytes", 500, 256*kib - envelope, "256 KiB", plain(func(_ *lab, n int) args { return args{"text": words(n)} })},
	{"other__say", "answer bytes", 20 * kib, 8*mib - envelope, "8 MiB", plain(func(_ *lab, n int) args { return args{"bytes": n} })},
	{chat, "request bytes", 100 * kib, 8*mib - envelope, "8 MiB", plain(func(_ *lab, n int) args { return chatting(n, 10, false) })},
	{chat, "answer bytes", 20 * kib, 32*mib - envelope, "32 MiB", plain(func(_ *lab, n int) args { return chatting(10, n, false) })},
	{chat, "event bytes", 20 * kib, 32*mib - envelope, "32 MiB", plain(func(_ *lab, n int) args { return chatting(10, n, true) })},
}
