//go:build bench && linux

package bench

import (
	"cmp"
	"context"
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"arenabridge/internal/action"
	"arenabridge/internal/host/hosttest"
	"arenabridge/internal/operator"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/ledger"
)

// A worker is one agent of a soak. It alone changes its files, so it knows what they must hold.
type worker struct {
	*soak
	name, path string
	text       string // of the file at path
	mode       string // of its commands
	agent      *hosttest.Agent
	turn       int

	// Of the present step:
	upsetsBefore int64
	revoking     *sync.WaitGroup // set if its grant is being revoked
}

func (s *soak) newWorker(number int) *worker {
	w := &worker{soak: s, name: fmt.Sprint("agent", number), text: "first\n", mode: []string{"open", "sandbox"}[number%2], turn: number}
	w.path = s.write(w.name+"/log.txt", w.text)
	w.join()
	return w
}

func (w *worker) join() {
	w.pairing.Lock()
	defer w.pairing.Unlock()
	w.operator(func(s *server) {
		w.agent = s.pairIn(w.mode)
		operate[any](s, "UnattendedOn", args{"confirm": true})
	})
}

// operator does something while the server is neither stopped nor killed.
func (w *worker) operator(do func(*server)) {
	w.life.RLock()
	defer w.life.RUnlock()
	do(w.server)
}

// upset reports whether something may have cut the present step short.
func (w *worker) upset() bool { return w.revoking != nil || w.upsets.Load() != w.upsetsBefore }

// step takes the next of the steps, and now and then has the grant revoked in the middle of it.
func (w *worker) step() {
	w.operator(func(*server) { w.upsetsBefore, w.revoking = w.upsets.Load(), nil })
	if w.send(context.Background(), w.agent, "list_skills", args{}).HTTP != http.StatusOK {
		w.join()
	}
	if w.turn++; rand.N(40) == 0 {
		w.count("Grants revoked")
		w.revoking = new(sync.WaitGroup)
		w.revoking.Go(func() {
			time.Sleep(rand.N(50 * time.Millisecond))
			w.operator(func(s *server) {
				if w.upsets.Load() == w.upsetsBefore { // else a stop may have ended it
					operate[any](s, "Revoke", w.agent.GrantID)
				}
			})
		})
		defer w.revoking.Wait()
	}
	steps[w.turn%len(steps)](w)
}

// send makes one try of a call. If no answer comes, the result has no HTTP status.
func (w *worker) send(ctx context.Context, agent *hosttest.Agent, tool string, arguments args) hosttest.Result {
	moved := *agent
	w.operator(func(*server) { moved.URL = w.remote + "/mcp" })
	got, err := moved.CallContext(ctx, tool, arguments)
	if err != nil {
		return hosttest.Result{IsError: true, Text: err.Error()}
	}
	if query, _ := arguments["pattern"].(string); got.HTTP == http.StatusOK {
		w.note(callKey{agent.GrantID, tool, query}, got)
	}
	return got
}

// call does as client.py does: it sends a call again under its key until there is an answer. It drops one first try in twenty.
func (w *worker) call(tool string, arguments args) (got hosttest.Result) {
	keyed := w.agent.WithKey(ledger.NewID("key"))
	if rand.N(20) == 0 {
		ctx, cancel := context.WithTimeout(context.Background(), rand.N(10*time.Millisecond))
		defer cancel()
		if got = w.send(ctx, keyed, tool, arguments); got.HTTP == 0 {
			w.count("Connections dropped")
		}
	}
	for try := 0; (got.HTTP == 0 || got.Code == fault.Busy && got.Status == "") && try < 100; try++ {
		time.Sleep(min(time.Duration(try)*50*time.Millisecond, time.Second))
		got = w.send(context.Background(), keyed, tool, arguments)
	}
	return got
}

// do is call for what must work, and say something, unless the step is upset. It sees an action to its end.
func (w *worker) do(tool string, arguments args, want string) hosttest.Result {
	got, deadline := w.call(tool, arguments), time.Now().Add(time.Minute)
	for said := got.Text; arguments["preview"] == nil && arguments["terminal"] == nil && (got.Status.Waiting() || got.Status == action.Running); {
		if time.Now().After(deadline) {
			w.b.Errorf("%s, %s: got %s still %s, want it ended", w.name, tool, got.ID, got.Status)
			break
		} else if got.Status == action.Pending && w.upset() {
			w.call("cancel_action", args{"id": got.ID})
		} else if got.Status == action.Pending {
			w.unlessUpset(func(s *server) { operate[any](s, "Approve", args{"id": got.ID}) })
		}
		got = w.call("wait_for", args{"id": got.ID, "wait": 2})
		said += got.Text
		got.Text = said
	}
	if (got.IsError || !strings.Contains(got.Text, want)) && !w.upset() {
		w.b.Errorf("%s, %s: got %.400q, want %.100q", w.name, tool, got.Text, want)
	}
	return got
}

func (w *worker) unlessUpset(do func(*server)) {
	w.operator(func(s *server) {
		if !w.upset() {
			do(s)
		}
	})
}

// change makes a call that adds a line to the worker's file. If it is cut short, the line is there once or not at all.
func (w *worker) change(tool string, arguments func(line string) args) hosttest.Result {
	line := fmt.Sprintln("line", w.turn)
	got := w.do(tool, arguments(line), "")
	if got.Status == action.Done {
		w.expect(w.text + line)
	} else {
		w.expect(w.text+line, w.text)
	}
	return got
}

// expect requires the worker's file to hold one of some texts, once nothing is about to change it.
func (w *worker) expect(texts ...string) {
	if w.revoking != nil {
		w.revoking.Wait()
	}
	w.operator(func(*server) {
		data, err := os.ReadFile(filepath.Join(w.dir, w.path))
		if w.text = string(data); err != nil || !slices.Contains(texts, w.text) {
			w.count("wrong")
			w.b.Errorf("%s: got %q (%v), want one of %q", w.path, w.text, err, texts)
		}
	})
}

// appending is the edit that adds a line after the last one.
func (w *worker) appending(line string) args {
	return args{"edits": []args{edit(w.path, w.lastLine(), w.lastLine()+line)}, "wait": 0}
}

func (w *worker) lastLine() string {
	return w.text[strings.LastIndexByte(w.text[:len(w.text)-1], '\n')+1:]
}

// steps are all that a worker does, in turn.
var steps = []func(*worker){
	func(w *worker) {
		w.do("bridge_health", args{}, "")
		w.do("list_directory", args{"path": w.name}, "log.txt")
		w.do("find_files", args{"glob": "**/log.txt"}, w.path)
	},
	func(w *worker) { w.change("edit_files", w.appending) },
	func(w *worker) {
		w.do("search_files", args{"pattern": strings.TrimSpace(w.lastLine()), "limit": 1000}, w.path)
		w.do("read_files", reading("shared/a.png", "shared/a.docx", "shared/a.ipynb"), "a.png")
	},
	func(w *worker) {
		w.do("read_files", reading(w.path), w.text)
		w.change("write_file", func(line string) args { return args{"path": w.path, "content": w.text + line, "wait": 0} })
	},
	func(w *worker) {
		w.do("lsp", args{"action": "references", "path": "shared/a.names", "line": 1, "symbol": "name"}, "a.names:2")
		w.do("git", args{"action": []string{"status", "diff", "log", "show", "blame"}[rand.N(5)], "path": "shared/a.csv"}, "")
	},
	func(w *worker) {
		w.change("run_command", func(line string) args {
			return args{"command": fmt.Sprintf(`printf '%s' >>%s; seq 20000; [ ! -d /var/cache/sandbox ] || head -c 2M /dev/zero >/var/cache/sandbox/%s-%d`, line, w.path, w.name, w.turn)}
		})
	},
	func(w *worker) {
		w.do("read_skill", args{"name": "notes"}, "Take care.")
		w.do("report_progress", args{"message": "At work.", "todos": []args{{"text": "Go on."}}}, "")
		w.do("other__say", args{"bytes": 100 * kib}, "some words")
	},
	func(w *worker) {
		w.change("apply_patch", func(line string) args {
			return args{"patch": fmt.Sprintf("--- a/%s\n+++ b/%[1]s\n@@\n %s+%s", w.path, w.lastLine(), line), "wait": 0}
		})
	},
	func(w *worker) {
		path, data := fmt.Sprint(w.name, "/", w.turn, ".bin"), base64.StdEncoding.EncodeToString(binary(10*kib))
		w.do("write_file", args{"path": path, "content": data, "encoding": "base64", "wait": 0}, "")
		w.do("read_files", args{"files": []args{{"path": path}}, "encoding": "base64"}, data)
		w.do("apply_patch", args{"patch": "*** Begin Patch\n*** Delete File: " + path + "\n*** End Patch\n", "wait": 0}, "")
	},
	func(w *worker) { // a large preview, which the operator denies
		preview := w.do("write_file", args{"path": w.name + "/large.csv", "content": rows(500 * kib), "preview": true}, "")
		w.unlessUpset(func(s *server) {
			w.timed("pending", func() { operate[any](s, "Pending", nil) })
			w.timed("deny", func() { operate[any](s, "Deny", args{"id": preview.ID}) })
		})
	},
	func(w *worker) { // a terminal, which is killed
		terminal := w.do("run_command", args{"command": "echo ready; cat", "terminal": true}, "")
		if typed := w.call("send_input", args{"id": terminal.ID, "text": "hello\n", "wait": 1}); typed.IsError && !w.upset() {
			w.b.Errorf("%s, send_input: got %q", w.name, typed.Text)
		}
		if w.call("cancel_action", args{"id": terminal.ID}).Status == action.Cancelled {
			w.count("Commands killed")
		}
	},
	func(w *worker) { // a change, which the operator undoes
		want, undone := w.text, false
		done := w.change("edit_files", w.appending)
		w.unlessUpset(func(s *server) {
			w.timed("undo", func() { operate[any](s, "Undo", done.ID) })
			undone = true
		})
		if undone {
			w.expect(want)
		}
	},
	func(w *worker) {
		w.operator(func(s *server) { operate[operator.Task](s, "AddTask", args{"text": "Look."}) })
		task := w.do("next_task", args{"wait": 1}, "Look.")
		w.do("finish_task", args{"id": cmp.Or(task.ID, "none"), "result": "Looked."}, "")
	},
	func(w *worker) {
		w.operator(func(*server) {
			got := w.ask(nil, chat, chatting(100*kib, 10*kib, w.turn%2 == 0))
			if w.note(callKey{tool: chat}, got); got.IsError {
				w.b.Errorf("%s, the gateway: got %q", w.name, got.Text)
			}
		})
		w.change("edit_files", w.appending)
		w.do("git", args{"action": "commit", "message": "Go on", "paths": []string{w.path}, "wait": 0}, "Committed")
	},
}
