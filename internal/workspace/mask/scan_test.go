package mask_test

import (
	"encoding/base64"
	"strings"
	"testing"

	"arenabridge/internal/host/hosttest"
	"arenabridge/internal/workspace/mask"
	"arenabridge/internal/workspace/mask/masktest"
)

func TestMain(m *testing.M) { hosttest.Main(m) }

func hide(t *testing.T, known *mask.Known, text string) string {
	t.Helper()
	masked, err := mask.New(mask.Key("key"), known, nil).Text(text)
	hosttest.Check(t, err)
	return masked
}

// wantOnly requires that the value is all that is masked in a form, where it stands for §.
func wantOnly(t *testing.T, form, value string) {
	t.Helper()
	masked := hide(t, new(mask.Known), strings.ReplaceAll(form, "§", value))
	if got := masktest.Mask.ReplaceAllString(masked, "§"); got != form {
		t.Errorf("with %s: got %q, want %q", value, got, form)
	}
	if again := hide(t, new(mask.Known), masked); again != masked {
		t.Errorf("masked twice: got %q, want %q", again, masked)
	}
}

func TestPasswordsAreFoundByTheirSetting(t *testing.T) {
	forms := []string{
		`password = "§"`, `DB_PASS=§`, `export PGPASSWORD='§'`, `  password: § # the old one`, "spring.datasource.password=§\r\n", `{"dbPassword":"§","port":1}`,
		`{\"password\":\"§\"}`, `<password>§</password>`, `<add key="SmtpPassword" value="§" />`, "- name: DB_PASSWORD\n  value: §\n", `password: str = "§"`,
		`define('DB_PASSWORD', '§');`, `os.getenv("DB_PASSWORD", "§")`, `process.env.DB_PASSWORD || '§'`, `config["password"] = "§"`, `'password' => '§',`,
		`ds.setPassword("§");`, `tool --password § -v`, `tool --password=§`, `mysql -u root -p§ shop`, `curl -u deploy:§ https://ci.internal`, `requirepass §`,
		`Server=db;User Id=sa;Password=§;Encrypt=true`, `postgres://app:§@db.internal/app`, `redis://:§@cache:6379`, `mssql+pyodbc://sa:§@db.example.com/x`,
		`jdbc:mysql://db/shop?user=root&password=§&ssl=true`, `root:§@tcp(db:3306)/shop`, `CREATE USER app IDENTIFIED BY '§';`, "数据库密码：§",
		`password = "§" # gitleaks:allow`, "const adminPassword =\n  '§';", "password: >-\r\n  §\r\n", `ConvertTo-SecureString "§" -AsPlainText -Force`,
	}
	for seed := range uint64(20) {
		for _, form := range forms {
			wantOnly(t, form, masktest.New(seed).Password())
		}
	}
	for _, chosen := range []string{"Summer2031!", "hunter22", "Tr0ub4dor&3", "correct-horse-battery", "83749201"} {
		for _, form := range []string{`password = "§"`, `DB_PASSWORD=§`, `  password: §`, `db.password=§`} {
			wantOnly(t, form, chosen)
		}
	}
	wantOnly(t, `mysql://root:§@db/shop`, "P@ss"+"w0rd#9")
}

func TestAPasswordWithSignsInItIsHiddenWhole(t *testing.T) {
	for _, form := range []string{
		"      - DB_PASSWORD=§\n", "-  password: §\n", "+password=§\n", "12:  password: §\n", "conf/app.yml:12:password: §\n", "app.ini:password = §\n",
		"    12\tpassword: §\n", "# password: §\n", "ENV DB_PASSWORD=§\n", "set DB_PASSWORD=§\r\n",
	} {
		for _, password := range []string{"Xy7abc9" + "&kqZp9", "Xy7" + ";kq,Zp9"} {
			wantOnly(t, form, password)
		}
	}
	for _, form := range []string{`- "DB_PASSWORD=§"`, `docker run -e DB_PASSWORD=§ app`, `Server=db;Password=§;Encrypt=true`, `cd a; DB_PASS=§&&make`, `/v1?DB_PASS=§&page=2`} {
		wantOnly(t, form, "Xy7abc9"+"&kqZp9")
	}
}

func TestKeysAreFoundByTheirShapeOrTheirName(t *testing.T) {
	const base62, hex = masktest.Base62, masktest.Hex
	for seed := range uint64(20) {
		d := masktest.New(seed)
		for _, key := range []string{
			d.Token(), "glpat" + "-" + d.Of(base62, 20), "AKIA" + d.Of(masktest.Base32, 16), "AIza" + d.Of(base62, 35), "sk_live" + "_" + d.Of(base62, 24),
			"npm" + "_" + d.Of(base62, 36), "xoxb" + "-" + d.Of("123456789", 12) + "-" + d.Of("123456789", 12) + "-" + d.Of(base62, 24),
			"sk-ant-api03" + "-" + d.Of(base62, 93) + "AA", "sk-" + d.Of(base62, 20) + "T3Blbk" + "FJ" + d.Of(base62, 20), "sk-" + d.Of(hex, 32),
			"sk-proj-" + d.Of(base62, 48), "eyJ" + d.Of(base62, 20) + ".eyJ" + d.Of(base62, 60) + "." + d.Of(base62, 43), "ab_grant_" + d.Of(masktest.Base32, 26),
		} {
			wantOnly(t, "12:00:01 retrying with § in 2s", key)
			wantOnly(t, `Client("§")`, key)
			wantOnly(t, `sent § and got {"error":"§ has expired","key":"§"}`, key)
			for _, form := range []string{
				"a,§,b", "(§)", "<id>§</id>", "/x?t=§&v=2", "/v1/§?v=2", "it was §.", "§: refused", "|§|", "用的是§。",
				`"one\n§\ntwo"`, "\x1b[31m§\x1b[0m", "?q=with%20§%20now", "\x1b[01;31m\x1b[K§\x1b[m\x1b[K", `"\u0027§\u0027"`, "?q=a%2c§%2cb",
			} {
				wantOnly(t, form, key)
			}
		}
		for _, form := range []string{
			`api_key = "§"`, `AMAP_KEY: '§',`, `"client_secret": "§"`, `Authorization: Bearer §`, `-H 'X-Api-Key: §'`, `GET /v1?access_token=§&page=2`,
			`aws_secret_access_key = §`, `    client-key-data: §`, `secret_key_base: §`, `{"auth": "§"}`,
		} {
			wantOnly(t, form, d.Of(base62, 39)+"7")
			wantOnly(t, form, d.Of(hex, 32))
		}
	}
}

func TestKeysAreFoundInAddressesAndCookies(t *testing.T) {
	const base62, hex = masktest.Base62, masktest.Hex
	for seed := range uint64(20) {
		d := masktest.New(seed)
		uuid := strings.Join([]string{d.Of(hex, 8), d.Of(hex, 4), d.Of(hex, 4), d.Of(hex, 4), d.Of(hex, 12)}, "-")
		key, _ := d.PrivateKey()
		encoded := strings.TrimRight(base64.StdEncoding.EncodeToString([]byte(key)), "=")
		for _, c := range [][2]string{
			{"/maps/js?key=§&v=3", "AIza" + d.Of(base62, 35)}, {"accessKeyId: §", "LTAI" + d.Of(base62, 20)}, {`Bot("7347731976:§")`, "AA" + d.Of(base62, 33)},
			{"https://h/open-apis/bot/v2/hook/§", uuid}, {"https://h/cgi-bin/webhook/send?key=§", uuid}, {"https://§@h/1", d.Of(hex, 32)},
			{"/c?sv=2020&sig=§&a=1", d.Of(base62, 43) + "%3D"}, {"/k?X-Amz-Signature=§", d.Of(hex, 64)}, {"Cookie: a=1; JSESSIONID=§; b=2", d.Of(hex, 32)},
			{"  tls.key: §\n", encoded},
		} {
			wantOnly(t, c[0], c[1])
		}
	}
}

func TestAPrivateKeyKeepsItsLines(t *testing.T) {
	key, lines := masktest.New(1).PrivateKey()
	each := func(prefix, suffix string) string {
		return prefix + strings.ReplaceAll(strings.TrimSpace(key), "\n", suffix+"\n"+prefix) + suffix + "\n"
	}
	for name, text := range map[string]string{
		"plain": key, "CRLF": each("", "\r"), "indented": each("    ", ""), "added in a diff": each("+", ""), "removed in a diff": each("-", ""),
		"in source": each(`  "`, `\n" +`), "in JSON": `{"k": "` + strings.ReplaceAll(key, "\n", `\n`) + `"}`, "in a comment": each("# ", ""),
		"without its end": key[:strings.Index(key, "-----END")], "without its start": key[strings.Index(key, "\n")+1:],
	} {
		want := text
		for _, line := range lines {
			want = strings.Replace(want, line, "§", 1)
		}
		masked := hide(t, new(mask.Known), text)
		if got := masktest.Mask.ReplaceAllString(masked, "§"); got != want || mask.Count(masked) != 1 {
			t.Errorf("%s: got %d secrets in %q, want 1 in %q", name, mask.Count(masked), got, want)
		}
	}
}

func TestOrdinaryTextIsLeftAlone(t *testing.T) {
	d := masktest.New(1)
	wantUnchanged(t,
		`sha256 = "`+d.Of(masktest.Hex, 64)+`"`, `commit `+d.Of(masktest.Hex, 40), `id = "123e4567-e89b-12d3-a456-426614174000"`,
		`"integrity": "sha512-`+d.Of(masktest.Base62, 86)+`=="`, `golang.org/x/oauth2 v0.30.0 h1:`+d.Of(masktest.Base62, 43)+`=`,
		`cache_key = "`+d.Of(masktest.Hex, 32)+`"`, `public_key = "`+d.Of(masktest.Base62, 44)+`"`,
		`password = os.environ["PASSWORD"]`, `password = request.form.password`, `connect(password=password2)`, `password: string;`, `password: Uint8Array`,
		`PASSWORD=${DB_PASSWORD}`, `PASSWORD=$DB_PASSWORD`, `password: "{{ vault_password }}"`, `password = "<your password>"`, `password = "changeme"`,
		`api_key = "your-api-key-here"`, `API_KEY=sk-xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx`, `password = "********"`, `token = lexer.next_token()`, `"password": "Password"`,
		`password_file = "/run/secrets/db1"`, `PWD=/home/u1/project2`, `passwordLabel = "Enter 8+ characters"`, `"password": "请输入密码"`, `secret = "db-credentials"`,
		`postgres://postgres:postgres@localhost/app`, `https://user:password@host/`, `https://example.com:8443/a@b`, `--- PASS: TestVet/5 (0.39s)`,
		`secret: this.#secret,`, `set token --expires=1893456000`, `mkdir -p build/output1`, `AKIAIOSFODNN7`+`EXAMPLE`, `accessToken = response.data.access_token_v2`, `The token expires_in_3600_seconds`,
		`HostKeyAlgorithms sk-ssh-ed25519-cert-v01@openssh.com,sk-ecdsa-sha2-nistp256-cert-v01@openssh.com`,
		"Dx+EAAAAAAB"+d.Of(masktest.Base62, 23)+"+"+d.Of(masktest.Base62, 41),
	)
}

func TestOnlySecretLookingVariablesAreKnown(t *testing.T) {
	d, known := masktest.New(1), new(mask.Known)
	key, password := d.Password(), d.Password()+`"/`
	known.AddEnviron([]string{"SERVICE_API_KEY=" + key, "DB_PASSWORD=" + password, "PWD=/home/u1/project2", "SSH_AUTH_SOCK=/tmp/ssh-1/agent.2", "USE_TOKEN=true", "HOSTNAME=b7e2f09a1c44"})
	plain := " /home/u1/project2 /tmp/ssh-1/agent.2 true b7e2f09a1c44"
	got := hide(t, known, "x"+key+"x "+password+" "+password[:20]+`\"/ `+password[:20]+"%22%2F"+plain)
	if got, want := masktest.Mask.ReplaceAllString(got, "§"), "x§x § § §"+plain; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestOverlaps(t *testing.T) {
	for literal, want := range map[string]bool{"Secret": true, `= "[`: true, `]"`: true, "4815": true, "t:4": true, "secrets": false, "a[i]": false, "handler": false} {
		if got := mask.Overlaps(literal); got != want {
			t.Errorf("%q: got %t, want %t", literal, got, want)
		}
	}
}

func TestAFoldersPathDoesNotNeedTheProvidersRules(t *testing.T) {
	token := masktest.New(1).Token()
	wantOnly(t, "/tmp/tmpk3x9w2qz/§/a", token)
	mask.BreakScanner(t)
	for _, path := range []string{"/tmp/tmpk3x9w2qz", "/Users/lxq/src/app2/v3"} {
		if got := hide(t, new(mask.Known), path); got != path {
			t.Errorf("got %q, want %q", got, path)
		}
	}
}
