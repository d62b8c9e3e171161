package operator

// The results that the manual promises are types of this package, filled from the
// internal ones, so that those can change without changing what programs read.

// each converts the items of a list. A nil list stays nil.
func each[From, To any](items []From, convert func(From) To) []To {
	if items == nil {
		return nil
	}
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}
