package skills

import (
	"path"
	"slices"
	"strings"

	"arenabridge/internal/platform/charset"
	"arenabridge/internal/platform/fault"
)

// An Offer is one of the skills that a folder or a zip holds.
type Offer struct {
	Summary
	Folder string       `json:"folder"`         // inside it; "." is its top
	Error  *fault.Error `json:"error,omitzero"` // why its SKILL.md can't be read
}

// Offers lists the skills in a folder or a zip, however deep they are wrapped, in the order of their folders.
func Offers(name string) ([]Offer, error) {
	s, err := openSource(name)
	if err != nil {
		return nil, err
	}
	defer s.Close()
	return offersOf(s, name)
}

func offersOf(s source, name string) (offers []Offer, _ error) {
	manifests, err := s.manifests()
	switch {
	case err != nil:
		return nil, err
	case len(manifests) == 0:
		return nil, errNoManifest.With("path", name)
	case len(manifests) > maxFolders:
		return nil, errSourceSize.With("path", name)
	}
	// Outer ones first: a SKILL.md inside a skill is one of its files, such as a template.
	slices.SortStableFunc(manifests, func(a, b string) int { return strings.Count(a, "/") - strings.Count(b, "/") })
	for _, file := range manifests {
		if slices.ContainsFunc(offers, func(outer Offer) bool { return outer.Folder == "." || strings.HasPrefix(file, outer.Folder+"/") }) {
			continue
		}
		offer := Offer{Folder: path.Dir(file)}
		var m manifest
		data, err := s.read(file, maxManifest)
		if err == nil {
			m, err = parse("", data)
		}
		if offer.Name, offer.Description, offer.Error = m.Name, charset.Clip(m.Description, 4<<10, "…"), fault.From(err); offer.Name == "" {
			offer.Name = folderName(s, offer.Folder)
		}
		offers = append(offers, offer)
	}
	slices.SortFunc(offers, func(a, b Offer) int { return strings.Compare(a.Folder, b.Folder) })
	return offers, nil
}

func folderName(s source, folder string) string {
	if folder == "." {
		return s.top()
	}
	return path.Base(folder)
}

// choose returns the folder of the offer that choice names, by its folder or its name. With "", there must be only one.
func choose(offers []Offer, source, choice string) (folder string, _ error) {
	fitting := slices.DeleteFunc(slices.Clone(offers), func(o Offer) bool { return choice != "" && fold(o.Name) != fold(choice) })
	if i := slices.IndexFunc(offers, func(o Offer) bool { return o.Folder == choice }); i >= 0 {
		return offers[i].Folder, nil
	}
	switch len(fitting) {
	case 0:
		return "", errNotOffered.With("path", source).With("name", choice).With("names", choices(offers))
	case 1:
		return fitting[0].Folder, nil
	}
	return "", errSeveral.With("path", source).With("count", len(fitting)).With("names", choices(fitting))
}

// choices lists offers as they can be chosen: by name, or by folder where two share one.
func choices(offers []Offer) string {
	uses := map[string]int{}
	for _, offer := range offers {
		uses[fold(offer.Name)]++
	}
	var names []string
	for _, offer := range offers {
		if uses[fold(offer.Name)] > 1 {
			offer.Name = offer.Folder
		}
		names = append(names, offer.Name)
	}
	return charset.Clip(strings.Join(names, ", "), 8<<10, "…")
}
