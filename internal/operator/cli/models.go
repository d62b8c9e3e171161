package cli

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"

	"golang.org/x/term"

	"arenabridge/internal/agent/gateway"
	"arenabridge/internal/operator"
	"arenabridge/internal/platform/fault"
)

type modelsCmd struct {
	Add      modelAddCmd      `cmd:"" help:"Add an OpenAI-compatible model."`
	Edit     modelEditCmd     `cmd:"" help:"Change a model. What no flag names is kept."`
	List     modelListCmd     `cmd:"" help:"List the models."`
	Remove   modelRemoveCmd   `cmd:"" help:"Remove a model, and its key from the keyring."`
	Test     modelTestCmd     `cmd:"" help:"Ask a model for one tool call, as a task would."`
	Usage    modelUsageCmd    `cmd:"" help:"Total each model's requests and tokens."`
	Settings modelSettingsCmd `cmd:"" help:"Print what to enter in WorkBuddy or TRAE."`
}

type aliasArg struct {
	Alias string `arg:"" help:"The name that clients ask for."`
}

type modelAddCmd struct {
	aliasArg
	BaseURL string `name:"base-url" required:"" placeholder:"URL" help:"Such as https://api.example.com/v1, or http://localhost:11434/v1 for Ollama."`
	Model   string `required:"" placeholder:"ID" help:"The provider's own name for the model."`
	KeyEnv  string `placeholder:"VAR" help:"The variable, in ArenaBridge's environment, that holds the key. Without it, a key (or none) is read from stdin and kept in the OS keyring."`
	Extra   string `placeholder:"JSON" help:"More fields for each request of a task, such as {\"temperature\": 0.2}."`
}

func (c modelAddCmd) Run(e *env) error {
	request := operator.ModelRequest{Alias: c.Alias, BaseURL: c.BaseURL, Model: c.Model, KeyEnv: c.KeyEnv, Extra: c.Extra}
	model, err := e.bridge.PreviewModel(request)
	if err == nil && c.KeyEnv == "" {
		request.Key, err = e.readKey(model.Host())
	}
	if err == nil {
		model, err = e.bridge.AddModel(request)
	}
	if err != nil {
		return err
	}
	return e.printModel("Added", model)
}

func (e *env) printModel(outcome string, model operator.Model) error {
	if model.Warning != nil && !e.json {
		e.warn(model.Warning)
	}
	return e.print(model, fmt.Sprintf("%s %s (key: %s). %v", outcome, model.Alias, keySource(model), model.Destination))
}

// readKey asks at a terminal without echo, and otherwise reads one line.
func (e *env) readKey(host string) (string, error) {
	read := func() (string, error) { return bufio.NewReader(io.LimitReader(e.Stdin, 64<<10)).ReadString('\n') }
	if file, ok := e.Stdin.(*os.File); ok {
		if state, err := term.GetState(int(file.Fd())); err == nil {
			_, _ = fmt.Fprintf(e.Stderr, "The key to send to %s (Enter for none): ", visible(host))
			defer func() {
				_ = term.Restore(int(file.Fd()), state) // Ctrl-C would leave the echo off
				_, _ = fmt.Fprintln(e.Stderr)
			}()
			read = func() (string, error) {
				key, err := term.ReadPassword(int(file.Fd()))
				return string(key), err
			}
		}
	}
	var key string
	done := make(chan error, 1)
	go func() {
		var err error
		key, err = read()
		done <- err
	}()
	select {
	case err := <-done:
		if errors.Is(err, io.EOF) {
			err = nil
		}
		return key, err
	case <-e.ctx.Done():
		return "", fault.Newf(fault.Unavailable, "Interrupted: nothing was saved.").Hintf("Run the command again.")
	}
}

func keySource(model operator.Model) string {
	if model.Keyring {
		return "keyring"
	}
	return cmp.Or(model.KeyEnv, "none")
}

type modelListCmd struct{}

func (modelListCmd) Run(e *env) error {
	return list(e, e.bridge.Models, func(models []operator.Model) string {
		const none = "No model is configured. `arenabridge models add` adds one."
		return table(models, none, []string{"ALIAS", "MODEL", "KEY", "DATA GOES TO"}, func(m operator.Model) []string {
			key := keySource(m)
			if m.Warning != nil {
				key += " (unusable)"
			}
			return []string{m.Alias, m.ID, key, m.BaseURL}
		})
	})
}

type modelRemoveCmd struct{ aliasArg }

func (c modelRemoveCmd) Run(e *env) error { return e.done(e.bridge.RemoveModel(c.Alias), "Removed.") }

type modelTestCmd struct{ aliasArg }

func (c modelTestCmd) Run(e *env) error {
	return show(e, e.bridge.TestModel, c.Alias, func(t operator.ModelTest) string {
		return fmt.Sprintf("It made the tool call in %d ms: %s", t.DurationMS, oneLine(t.Reply))
	})
}

type modelUsageCmd struct {
	Days uint16 `placeholder:"N" help:"Only the last N days."`
}

func (c modelUsageCmd) Run(e *env) error {
	tokens := func(sum *int64) string {
		if sum == nil {
			return "-"
		}
		return strconv.FormatInt(*sum, 10)
	}
	return show(e, e.bridge.ModelUsage, int(c.Days), func(totals []gateway.Total) string {
		heading := []string{"ALIAS", "REQUESTS", "FAILED", "TOKENS IN", "TOKENS OUT", "UNMETERED", "PROMPTS CUT", "LAST"}
		return table(totals, "No model has been used.", heading, func(t gateway.Total) []string {
			return []string{
				t.Alias, strconv.Itoa(t.Requests), strconv.Itoa(t.Failed),
				tokens(t.InputTokens), tokens(t.OutputTokens), strconv.Itoa(t.Unmetered), strconv.Itoa(t.PromptsCut), localTime(t.Last, "-"),
			}
		})
	})
}

type modelSettingsCmd struct{ aliasArg }

func (c modelSettingsCmd) Run(e *env) error {
	return show(e, e.bridge.ModelSettings, c.Alias, func(s operator.IDESettings) string {
		return "WorkBuddy, in models.json:\n" + s.WorkBuddy + "\n\nTRAE, as a custom model:\n" + s.TRAE
	})
}
