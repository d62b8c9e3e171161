package convert

import (
	"cmp"
	"strconv"
	"strings"
)

const listLevels = 9

// lists works out the numbers of Word's lists and headings, by list id. A file
// stores only their form, yet its text refers to "clause 3.2".
type lists map[string]*list

type list struct {
	levels  [listLevels]*element
	counts  *[listLevels]int // shared by the lists of one definition, which go on from each other
	restart map[int]int      // by level: where this list begins, until it has
}

func newLists(parts []part) lists {
	all, definitions := lists{}, map[string]list{}
	for _, numbering := range parts {
		for definition := range numbering.all("abstractNum") {
			l := list{counts: new([listLevels]int)}
			for level := range definition.all("lvl") {
				l.levels[number(level.attribute("ilvl"))%listLevels] = level
			}
			definitions[definition.attribute("abstractNumId")] = l
		}
		for use := range numbering.all("num") {
			l := definitions[use.value("abstractNumId")]
			l.restart = map[int]int{}
			for override := range use.all("lvlOverride") {
				if start := override.value("startOverride"); start != "" {
					l.restart[number(override.attribute("ilvl"))] = number(start)
				}
			}
			all[use.attribute("numId")] = &l
		}
	}
	return all
}

// next counts one more item, and returns its indentation and label.
func (all lists) next(id string, level int) string {
	l := all[id]
	if l == nil || level >= listLevels || l.levels[level] == nil {
		return ""
	}
	l.counts[level]++
	clear(l.counts[level+1:])
	if start, ok := l.restart[level]; ok {
		l.counts[level] = start - l.start(level) + 1
		delete(l.restart, level)
	}
	label := l.levels[level].value("lvlText")
	if l.levels[level].value("numFmt") == "bullet" {
		label = "-"
	}
	for i, above := range l.levels[:level+1] {
		label = strings.ReplaceAll(label, "%"+strconv.Itoa(i+1), numeral(l.start(i)+max(l.counts[i]-1, 0), above.value("numFmt")))
	}
	if label == "" {
		return ""
	}
	return strings.Repeat("  ", level) + label + " "
}

func (l *list) start(level int) int { return number(cmp.Or(l.levels[level].value("start"), "1")) }

// numeral writes n in one of Word's formats, or else in digits.
func numeral(n int, format string) string {
	if n < 1 || n > 99 {
		return strconv.Itoa(n)
	}
	digit := func(list string, i int) string { return strings.Split(list, ",")[i] }
	var text string
	switch {
	case strings.HasSuffix(format, "Letter"):
		text = strings.Repeat(string(rune('a'+(n-1)%26)), (n+25)/26)
	case strings.HasSuffix(format, "Roman"):
		text = digit(",x,xx,xxx,xl,l,lx,lxx,lxxx,xc", n/10) + digit(",i,ii,iii,iv,v,vi,vii,viii,ix", n%10)
	case strings.Contains(format, "Counting"):
		text = digit(",十,二十,三十,四十,五十,六十,七十,八十,九十", n/10) + digit(",一,二,三,四,五,六,七,八,九", n%10)
	default:
		text = strconv.Itoa(n)
	}
	if strings.HasPrefix(format, "upper") {
		return strings.ToUpper(text)
	}
	return text
}

// number reads a count, and takes anything else for 0.
func number(text string) int {
	n, _ := strconv.Atoi(strings.TrimSpace(text))
	return max(n, 0)
}
