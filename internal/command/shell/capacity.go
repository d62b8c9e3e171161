package shell

import "arenabridge/internal/platform/fault"

var (
	errClosed       = fault.Define(fault.Unavailable, "command.closed", "The folder has been closed.", "Ask the operator to connect you again.")
	errAllTerminals = fault.Define(fault.Busy, "command.all_terminals", "{max} terminals are open, which is the limit.", "End one with cancel_action.")
	errAllPiped     = fault.Define(fault.Busy, "command.all_piped",
		"{max} commands are running, which is the limit.", "Wait for one with wait_for, or end one with cancel_action.")
)

// checkCapacity refuses a command for which there is no room. The caller holds r.mu.
func (r *Runner) checkCapacity(terminal bool) error {
	switch {
	case r.life.Err() != nil:
		return errClosed
	case terminal && r.terminals >= MaxTerminals:
		return errAllTerminals.With("max", MaxTerminals)
	case !terminal && r.piped >= MaxPiped:
		return errAllPiped.With("max", MaxPiped)
	}
	return nil
}

// admit counts a command in, and returns the function that counts it out.
func (r *Runner) admit(terminal bool) (leave func(), err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if err := r.checkCapacity(terminal); err != nil {
		return nil, err
	}
	taken := &r.piped
	if terminal {
		taken = &r.terminals
	}
	*taken++
	r.running.Add(1)
	return func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		*taken--
		r.running.Done()
	}, nil
}
