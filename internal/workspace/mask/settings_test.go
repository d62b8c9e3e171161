package mask_test

import (
	"strings"
	"testing"

	"arenabridge/internal/host/hosttest"
	"arenabridge/internal/workspace/git/gittest"
	"arenabridge/internal/workspace/mask"
	"arenabridge/internal/workspace/mask/masktest"
)

func wantPasswordsIn(t *testing.T, forms ...string) {
	t.Helper()
	for _, form := range forms {
		wantOnly(t, form, "Summer2031!")
		for seed := range uint64(20) {
			wantOnly(t, form, masktest.New(seed).Password())
		}
	}
}

func wantUnchanged(t *testing.T, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if got := hide(t, new(mask.Known), text); got != text {
			t.Errorf("got %q, want %q", got, text)
		}
	}
}

func TestPasswordsAreFoundInEachLanguagesSpelling(t *testing.T) {
	wantPasswordsIn(t,
		`char password[] = "§";`, `char pass[32] = "§";`, `val password: String? = "§"`, `Dim password As String = "§"`, `password <- "§"`, `setPassword( "§" )`,
		`password = """§"""`, `password: Some("§")`, `password: str = Field(default="§")`, `os.getenv("DB_PASSWORD") or "§"`, `props.put("db.password", "§");`,
		`<property name="hibernate.connection.password">§</property>`, "<key>Password</key>\n\t<string>§</string>",
		"variable \"db_password\" {\n  description = \"The password of the database's first user\"\n  type        = string\n  default     = \"§\"\n}",
		"**Password:** §", "- **Password**: `§`", "\x1b[34mpassword\x1b[0m=§", "\x1b[1mpassword=§\x1b[0m", "口令：§", "密钥：§", "ENV DB_PASSWORD §", "setx DB_PASSWORD §",
		`redis-cli -h cache -a § ping`, `sqlcmd -S db -U sa -P '§'`, `mongosh -u app -p § shop`, `ALTER USER a IDENTIFIED WITH mysql_native_password BY '§';`,
		`jdbc:oracle:thin:scott/§@db:1521:x`, `sqlplus -s scott/§@orcl`, `"postgres:\/\/app:§@db\/app"`,
	)
	wantUnchanged(t,
		`<label for="password">Password*</label>`, `<string name="password">wachtwoord</string>`, `fields = ["password", "address2"]`, `password[i] = chars2[n]`,
		`if password<-limit2 {`, "**password**: `string`", "variable \"db_password\" {\n  type = string\n}\nvariable \"zone\" {\n  default = \"cn-north1\"\n}",
		`jdbc:oracle:thin:@//db:1521/orcl1`, `<assemblyIdentity publicKeyToken="6595b64144ccf1df" />`, `mscorlib, Culture=neutral, PublicKeyToken=b77a5c561934e089"`,
	)
}

func TestPasswordsAreFoundByAShortOrJoinedName(t *testing.T) {
	wantPasswordsIn(t,
		`psk="§"`, `WIFI_PSK=§`, `: PSK "§"`, `PresharedKey = §`, `$dbpass = '§';`, `userpwd="§"`, `SSHPASS=§`, `pswd = "§"`, `passcode: "§"`, `mima = "§"`,
		`PASSWORD_DB=§`, `password_mysql = "§"`, "密碼：§", "授权码：§",
		`Password: aws.String("§")`, `password = new String("§")`, `password = ("§")`, `CREATE LOGIN a WITH PASSWORD = N'§';`,
	)
	wantUnchanged(t,
		`bypass = "cache2031"`, `compass = "north2031"`, `OLDPWD=project2031`, `SSH_ASKPASS=ksshaskpass5`, `key_mgmt=WPA2-PSK`, `password = getString("dbPassword2")`,
	)
}

func TestPasswordsAreFoundInSentencesAndAfterASpace(t *testing.T) {
	wantPasswordsIn(t,
		`bindpw §`, "    auth_pass §\n", `masterauth §`, `machine h login u password §`, `keytool -storepass § -list`, `plink -pw § host`,
		`Your password is §.`, "the password is: `§`", `The password is **§**`, `Password for admin: §`, `A temporary password is generated for root@localhost: §`,
		`SET PASSWORD FOR bob = '§';`, "密码是§", "密码为 §，请勿外传", "密码为：§", "账号 admin 密码 §", "密码（测试）：§", "密码「§」", "password是§",
		"密码：§，端口 3306", "密码：“§”。",
	)
	wantPasswordsIn(t, "密码：（测试环境）§", "密码：见下，§（勿外传）")
	for _, password := range []string{"hunter2", "Summer.time99", "P4ss(word)x", "Xk9mQ2vLp7、Zt4nB8wRq1", "admin，Xk9mQ2vLp7"} {
		wantOnly(t, "密码：“§”", password)
	}
	wantUnchanged(t,
		`The password is required.`, `The password is base64-encoded.`, `the password is SHA-256 hashed`, `a password is 16-character text`, `The password is Argon2id.`,
		`password varchar(255) NOT NULL`, `password nvarchar2 NOT NULL`, `Password  config.V2Secret`, `Password for user2031:`, `password is chars2031[0]`,
		"密码是6位数字", "密码为MD5加密后的值", "密码为空", "密码 8-20 位", "验证码是 abcd1234",
		"密钥为 secp256k1", "密钥为 2048bits", "密码是 AES256GCM 加密的", `Password X509Credential`, `proxy_pass backend01;`,
	)
}

func TestPasswordsAreFoundInCommands(t *testing.T) {
	wantPasswordsIn(t,
		`RUN echo "root:§" | chpasswd`, `echo app:§|sudo chpasswd`, `htpasswd -bc users bob §`, `zip -r -P § a.zip src`, `7z a -p§ a.7z`,
		`smbclient -U bob%§ //nas/share`, `ldapsearch -D cn=admin -w § -b dc=corp`,
	)
	wantUnchanged(t, `echo "root:$PASSWORD" | chpasswd`, `unzip -p archive2.zip`, `gzip -P level9 a`, `ldapsearch -W -b dc=corp2031`,
		`unzip a.zip && mvn install -P production-eu`, `ldapsearch -x | grep -w something`)
}

func TestPasswordsAreFoundInTheRowsOfAnInsert(t *testing.T) {
	wantPasswordsIn(t,
		`INSERT INTO users (name, password) VALUES ('reader01', '§');`,
		"INSERT INTO users (id, username, password, email) VALUES (1, 'bob', '§', 'a@b.c');\nINSERT INTO users (id, name, password, email) VALUES (2, 'al', '§', '');\n",
		"insert into `u` (`id`,`created`,`passwd`,`note`)\nvalues\n  (1, now(), '§', 'kept2031'),\n  (2, NULL, NULL, 'it''s (a), b2031'),\n  (3, f(1, 2), '§', '');",
		"INSERT [u] ([Password], [Name]) VALUES (N'§', N'reader01')\nINSERT [u] ([Name], [Password]) VALUES (N'reader01', N'§')",
	)
	wantUnchanged(t,
		`INSERT INTO users (name, password) VALUES (?, ?)`, `INSERT INTO users (name, password) VALUES ('reader01', '{password}')`,
		`INSERT INTO users (name, password_hint) VALUES ('bob', 'summer2031')`, `INSERT INTO users (name, password) VALUES ('reader01'`,
		`"INSERT INTO u (name, password) VALUES ('".$name."','".$password."')"`, `"INSERT INTO u (name, password) VALUES ('$name','$_POST[password]')"`,
	)
}

func TestPasswordsAreFoundByTheirPlaceInACall(t *testing.T) {
	wantPasswordsIn(t,
		`new NetworkCredential("deploy01", "§", "corp2031");`, `get(url, auth=("admin", "§"))`, `basic_auth = ('admin', '§')`, `HTTPBasicAuth(user, '§')`, `r.SetBasicAuth("u", "§")`,
		`smtp.login("me@corp.cn", "§")`, "DriverManager.getConnection(\n\turl,\n\t\"reader01\",\n\t\"§\");", `mysqli_connect("db", "reader01", "§", "shop2031");`,
		`new PDO($dsn, 'root', '§');`, `new Sequelize('shop', 'root', '§', {})`, `smtp.PlainAuth("", "reader01", "§", host)`, `jwt.sign({ id: user.id }, '§')`,
	)
	if got := hide(t, new(mask.Known), `auth = ("`+masktest.New(1).Password()+`", "Summer2031!")`); strings.Contains(got, "Summer") {
		t.Errorf("got %q, want the secret beside a key's id hidden", got)
	}
	wantUnchanged(t,
		`NetworkCredential(user, password)`, `login("bob", "${PASSWORD}")`, `HTTPBasicAuth("user", "password")`, `button.connect("clicked", "on_click2")`,
		`connect(a, b, "utf8mb4")`, `login(request, "accounts/login2.html")`, `getConnection(url, "reader01", secret)`, `jwt.decode(token, key, "HS256")`,
	)
}

func TestPasswordsAreFoundByTheirColumn(t *testing.T) {
	wantPasswordsIn(t,
		"user,password\nreader01,§\n", "\ufeffPassword;Email\r\n§;a1@b.cn\r\n", "id\tdb_password\tnote\n1\t\tnone2031\n2\t§\tkept2031\n",
		"\"name\",\"url\",\"password\"\n\"Wu, Li\",\"h\",\"§\"\n", "账号,密码\nreader01,§", "text\n\n| User | Password |\n|---|---|\n| reader01 | `§` |\n\n| a | after2031 |\n",
		"| row | A | B |\n|---|---|---|\n| 1 | 用户名 | 密码 |\n| 2 | reader01 | § |\n", "+----+\n| id | password |\n+----+----+\n|  1 | § |\n",
	)
	wantOnly(t, "user,password\nbob,\"§\"\n", "Xy7,kq"+"Zp9")
	wantPasswordsIn(t, "| 1 | user | password | note |\n| 2 | bob | § |\n", "| 1 | user | password |\n| 2 | bob | § | left2031 |\n")
	wantPasswordsIn(t, "| host | db2031 |\n| **Password** | § |\n", "| 3 | 数据库密码 | § | note2031 |", "host,db2031\npassword,§\n")
	wantOnly(t, "| user | password |\n| bob | § |\n", `Xy7\|kq`+"Zp9")
	wantOnly(t, "service,api_key\nmaps,§\nmail,unused2031\n", masktest.New(1).Of(masktest.Hex, 32))
	wantUnchanged(t,
		"| password | varchar(64) |\n| address1 | varchar(64) |\n", "    user, password,\n    host1, port_v2,\n", "user,password_set_at\nbob,2031-01-02T10\n",
		"const { username, password, address1, city } = req.body;\n", "SELECT id, password, address1 FROM users\n", "uid,password,address1,address2\n",
		"| uid | password | address1 |\n", "user,password\nbob,changeme\n", "user, password = line.split()\nhost, port_v2 = other.split()\n",
	)
}

func TestAColumnOfPasswordsStaysHiddenInHistoryAndSurvivesAnEdit(t *testing.T) {
	gittest.Isolate(t)
	d, rows := masktest.New(1), "user,password\n"+strings.Repeat("guest,\n", 8)
	old, current := d.Password(), d.Password()
	h := hosttest.Start(t, nil)
	gittest.Commit(t, h.Dir, "first", files{"users.csv": rows + "bob," + old + "\n"})
	h.Write("users.csv", rows+"bob,"+current+"\n")
	agent := h.Pair("code")
	if got := agent.Call("git", args{"action": "diff"}).Text; masktest.Leaked(got, old, current) != "" || !strings.Contains(got, "-bob,[secret:") {
		t.Fatalf("got %q, want both rows masked", got)
	}
	shown := masktest.Mask.FindString(read(agent, "users.csv").Text)
	h.Approve(agent.Call("write_file", args{"path": "users.csv", "content": rows + "rob," + shown + "\n", "wait": 0}).ID)
	if got, want := h.Tree()["users.csv"], rows+"rob,"+current+"\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestBinaryDataIsNotTakenForAPassword(t *testing.T) {
	wantUnchanged(t, "\x11\x8b0PW=\xcf\xb6\xb3\xa1i7\xd9O\xb5\n", "\xe3T://\xabq\xfc:Q\xd9\xaa5\xc8f\x01\xfbi@k")
	wantPasswordsIn(t, "\x00\x03\x17password=§\x81\x02row", "\x01mysql://root:§@db\x00")
	wantOnly(t, "password = \"§\"\n", "db\xc3\xdc\xc2\xeb2031") // in GBK
	wantOnly(t, "A=1\x00DB_PASSWORD=§\x00", "db密码2031")
}
