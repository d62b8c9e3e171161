package workspace

import (
	"path"
	"regexp"
	"strings"
)

// The built-in secret names, folded. They are of files that hold little but
// credentials. In a file that is mostly settings, the mask hides the values instead.
var (
	secretFolders = set(".git", ".ssh", ".aws", ".gnupg", ".kube", ".oci", ".gcloud", ".password-store", ".secrets")
	secretFiles   = set(
		".env", ".flaskenv", ".dev.vars", ".secret", // environments
		".netrc", "_netrc", ".git-credentials", ".gitcookies", ".htpasswd", ".htdigest", ".authinfo", ".msmtprc", ".fetchmailrc", // logins
		".npmrc", ".pypirc", ".dockercfg", ".dockerconfigjson", "settings-security.xml", // registries
		".pgpass", "pgpass.conf", ".pg_service.conf", ".my.cnf", ".mylogin.cnf", ".mongorc.js", ".dbshell", // databases
		".s3cfg", ".boto", ".passwd-s3fs", ".ossutilconfig", ".cos.conf", ".databrickscfg", "rclone.conf", ".terraformrc", "terraform.rc", // clouds
		"credentials.json", "credentials.txt", "credentials.csv", "credentials.toml", "credentials.yml", "credentials.yaml", "credentials.ini", "credentials.xml",
		".credentials", ".credentials.json", "credentials.tfrc.json", "application_default_credentials.json", "accesskeys.csv", "accesskey.csv", "rootkey.csv",
		"secrets.json", "secrets.yml", "secrets.yaml", "secrets.toml", "secrets.properties", "secrets.ini", "secrets.txt", "secrets.tfvars", "secret.txt",
		"password.txt", "passwords.txt", "api_key.txt", "api-key.txt", "apikey.txt", "token.txt", "密码.txt", "账号密码.txt",
		".vault-token", ".vault_pass", ".vault-pass", "vault_pass.txt", ".vault_password", ".sentryclirc", "key.properties", "keystore.properties",
		"wallet.dat", "secring.gpg", "logins.json", "key3.db", "key4.db", "login data",
		".bash_history", ".zsh_history", ".mysql_history", ".psql_history", ".python_history", ".rediscli_history", "consolehost_history.txt",
	)
	secretExtensions = set(
		".key", ".pem", ".p8", ".pk8", ".p12", ".pfx", ".pkcs12", ".ppk", ".jks", ".jceks", ".bks", ".keystore", ".keytab", ".kdb", ".kdbx",
		".keychain", ".keychain-db", ".ovpn", ".tfstate", ".kubeconfig", ".publishsettings", ".env",
	)
	// Names that are secret only in a certain folder.
	secretInFolder = set(
		".docker/config.json", "containers/auth.json", ".composer/auth.json", ".codex/auth.json", "gh/hosts.yml", ".config/gcloud", ".config/hub",
		".azure/accesstokens.json", ".azure/msal_token_cache.json", ".azure/credentials", ".aliyun/config.json", ".m2/settings.xml", ".bundle/config", ".gem/credentials", ".cargo/credentials", "aws/credentials", ".cloudflared/cert.json", "age/keys.txt",
	)
	secretPatterns = regexp.MustCompile(`^(id_(rsa|dsa|ecdsa|ed25519|ed448|xmss)([-_. ].*)?|ssh_host_\w+_key|` +
		`(client_secret.*|.*service[-_]?account([-_]?key)?|.*firebase-adminsdk.*)\.json|.*_(accesskeys|credentials)\.csv|kubeconfig[-_.](.*\.)?(ya?ml|json|conf))$`)
	// A file with one bare value, as Docker Compose keeps a secret.
	oneSecret    = regexp.MustCompile(`(^|/)secrets/[\w.-]+[-_](password|secret|token|key)(\.txt)?$`)
	patternClues = []string{"id_", "_key", ".json", ".csv", "kubeconfig"}

	envTemplate = regexp.MustCompile(`(^|[-_.])(example|examples|sample|template|tmpl|tpl|dist|defaults|schema)(\.env)?$|^\.env\.d\.ts$`)
	// What people, editors and file managers add to the name of a copy.
	copySuffix = regexp.MustCompile(`(~\d*|#|[-_.](bak|backup|bk|old|orig|original|save|saved|tmp|temp|prev|copy|new|rej|sw[a-p]|un|txt|\d[\d_-]*)\d*)$`)
	copyMark   = regexp.MustCompile(`^(#|\.#|\._|copy of )|( - | )(copy|副本|複製|コピー)( ?\(?\d+\)?)?| ?\(\d+\)|的?副本`)
)

// isSecretName reports whether the file or folder at rel, called name, holds credentials or is a copy of one that does.
func isSecretName(rel, name string) bool {
	if holdsCredentials(rel, name) {
		return true
	}
	if !mayBeCopy(name) {
		return false
	}
	for original := withoutCopyMarks(name); original != ""; {
		// Vim hides its copy with a dot.
		if original != name && (holdsCredentials(path.Dir(rel)+"/"+original, original) || holdsCredentials("", strings.TrimPrefix(original, ".")) && strings.Contains(name, ".sw")) {
			return true
		}
		shorter := withoutCopySuffix(original)
		if shorter == original {
			break
		}
		original = shorter
	}
	return false
}

// The four functions below spare most names of a walk the regular expressions.

func mayBeCopy(name string) bool { return !commonExtensions[path.Ext(name)] || mayHoldCopyMark(name) }

func mayHoldCopyMark(name string) bool {
	return strings.ContainsAny(name, " #(") || strings.Contains(name, "副") || strings.HasPrefix(name, "._")
}

func withoutCopyMarks(name string) string {
	if !mayHoldCopyMark(name) {
		return name
	}
	return copyMark.ReplaceAllString(name, "")
}

func withoutCopySuffix(name string) string {
	// A suffix begins no earlier than the last separator before any final number.
	from := max(strings.LastIndexAny(strings.TrimRight(name, "0123456789_-"), "-_.~#"), 0)
	if found := copySuffix.FindStringIndex(name[from:]); found != nil {
		return name[:from+found[0]]
	}
	return name
}

var commonExtensions = set(".go", ".js", ".ts", ".tsx", ".jsx", ".mjs", ".py", ".java", ".c", ".h", ".cc", ".cpp", ".cs", ".rs", ".rb", ".php", ".s",
	".md", ".json", ".html", ".css", ".vue", ".svelte", ".yml", ".yaml", ".xml", ".png", ".svg", ".jpg", ".map")

func holdsCredentials(rel, name string) bool {
	extension := path.Ext(name)
	switch {
	case extension == ".env" || strings.HasPrefix(name, ".env") && len(name) > 4 && strings.ContainsRune(".-_", rune(name[4])):
		return !envTemplate.MatchString(name)
	case secretFolders[name], secretFiles[name], secretExtensions[extension]:
		return true
	case secretInFolder[rel[strings.LastIndexByte(rel[:max(len(rel)-len(name)-1, 0)], '/')+1:]]:
		return true
	case strings.Contains(rel, "secrets/") && oneSecret.MatchString(rel):
		return true
	case extension == ".pub" || commonExtensions[extension] && extension != ".json" && !strings.HasPrefix(name, "kubeconfig"):
		return false
	}
	for _, clue := range patternClues {
		if strings.Contains(name, clue) {
			return secretPatterns.MatchString(name)
		}
	}
	return false
}
