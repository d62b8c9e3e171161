package settings

import (
	"reflect"
	"slices"
)

// Merge makes in s the changes that lead from base to edited, and keeps
// whatever else s holds, such as an edit made by hand in the file.
func (s *Settings) Merge(base, edited Settings) {
	merge(reflect.ValueOf(s).Elem(), reflect.ValueOf(base), reflect.ValueOf(edited))
}

func merge(saved, base, edited reflect.Value) {
	switch {
	case reflect.DeepEqual(base.Interface(), edited.Interface()):
	case saved.Kind() == reflect.Struct:
		for i := range saved.NumField() {
			merge(saved.Field(i), base.Field(i), edited.Field(i))
		}
	case saved.Type() == reflect.TypeFor[[]string]():
		saved.Set(reflect.ValueOf(mergeLists(saved.Interface().([]string), base.Interface().([]string), edited.Interface().([]string))))
	default:
		saved.Set(edited)
	}
}

// mergeLists keeps what either side added, and drops what either removed.
func mergeLists(saved, base, edited []string) []string {
	merged := []string{}
	for _, item := range slices.Concat(edited, saved) {
		onBothSides := slices.Contains(edited, item) && slices.Contains(saved, item)
		if (onBothSides || !slices.Contains(base, item)) && !slices.Contains(merged, item) {
			merged = append(merged, item)
		}
	}
	return merged
}
