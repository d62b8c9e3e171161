package cli

// show calls one of the client's methods and prints its result, as JSON or as text words it.
func show[Arg, Result any](e *env, method func(Arg) (Result, error), arg Arg, text func(Result) string) error {
	return list(e, func() (Result, error) { return method(arg) }, text)
}

// list is [show] for a method that takes no argument.
func list[Result any](e *env, method func() (Result, error), text func(Result) string) error {
	result, err := method()
	if err != nil {
		return err
	}
	return e.print(result, text(result))
}

// done reports the outcome of a method that has no result.
func (e *env) done(err error, text string) error {
	if err != nil {
		return err
	}
	return e.print(map[string]bool{"ok": true}, text)
}
