package mask

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
)

// These find a password by its place in an address or a command. The group that matches is the password.
var (
	urlPassword     = regexp.MustCompile(`^:(?://|\\/\\/)[^\s:/"'\x60<>\[]*:([^\s/"'\x60<>]+)@[\w\[${]`)
	dsnPassword     = regexp.MustCompile(`\w:([^\s:"'\x60]+)@tcp\(`)
	shellPassword   = regexp.MustCompile(`(?i)ConvertTo-SecureString (?:-\w+ )*['"]([^'"\s]+)`)
	sqlPassword     = regexp.MustCompile(`(?i)identified (?:with \w+ )?by ['"]([^'"\s]+)`)
	accountPassword = regexp.MustCompile(`echo ["']?[\w.-]+:([^\s"']+)["']? ?\| ?(?:sudo )?chpasswd|\bhtpasswd -b\w* \S+ \S+ ["']?([^\s"']+)`)
	oraclePassword  = regexp.MustCompile(`(?:oracle:thin:|\bsqlplus (?:-\w+ )*)\w+/([^\s@"'\x60]+)`)
	flagPassword    = regexp.MustCompile(`(?:\b(?:mysql\w*|mariadb) .*-p|\b(?:sshpass|login) .*-p ?|\bmongo\w* (?:.* )?-p |\b(?:sqlcmd|bcp) (?:.* )?-P ?|\bredis-cli (?:.* )?-a |` +
		`\b(?:un)?zip (?:[^|&;]* )?-P |\b(?:7za?|(?:un)?rar) (?:[^|&;]* )?-p|\bldap\w+ (?:[^|&;]* )?-w |\bsmbclient (?:[^|&;]* )?-U ?[\w\\/.-]+%|` +
		`\bcurl .*(?:-u|--user)[ =]?["']?[\w.@-]+:)["']?([^\s"'\x60]+)`)
)

// flagTakers are the commands of [flagPassword], which is slow and would else be tried at every -a and -p.
var flagTakers = strings.Fields("mysql mariadb sshpass login mongo sqlcmd bcp redis-cli curl zip 7z rar ldap smbclient")

// match tries a rule on the text from an offset on.
func (s *scanning) match(rule *regexp.Regexp, from int) {
	near := s.text[from:min(from+2*reachBefore+maxName, len(s.text))]
	near, _, _ = bytes.Cut(near, []byte("\n"))
	if rule == urlPassword && bytes.IndexByte(near, '@') < 0 ||
		rule == flagPassword && !slices.ContainsFunc(flagTakers, func(name string) bool { return bytes.Contains(near, []byte(name)) }) {
		return
	}
	for _, place := range rule.FindAllSubmatchIndex(near, -1) {
		place = slices.DeleteFunc(place, func(offset int) bool { return offset < 0 }) // the groups that took no part
		value := string(near[place[2]:place[3]])
		if !ordinary(value) && (rule != sqlPassword || distinctive(value)) && (classesIn(value)&digit != 0 || !aboutSecrets.MatchString(value)) {
			s.found = append(s.found, Span{Start: from + place[2], End: from + place[3]})
		}
	}
}

func (s *scanning) matchInLine(rule *regexp.Regexp, at int) { s.match(rule, s.lineStart(at)) }
