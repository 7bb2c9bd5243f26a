package redact

import (
	"strings"
	"testing"
)

// random is put together here so that no scanner takes this file for a leak.
var random = strings.Repeat("aB3dE6gH9", 5)

// In each case the secret is between « and ».
var leaks = []string{
	"deploy with «ghp_" + random + "», then tag",
	"«sk-ant-api03-" + random + "»",
	"«AKIA" + "IOSFODNN7EXAMPLE».",
	"x_«github_pat_" + random + "»",
	"«xoxb-" + "1234567890-" + random + "»",
	"jwt «eyJ" + random + ".eyJ" + random + "." + random + "».",
	"key: «-----BEGIN RSA PRIVATE" + " KEY-----\n" + random + "\n-----END RSA PRIVATE KEY-----» done",
	"«-----BEGIN OPENSSH PRIVATE" + " KEY-----\n" + random + "\nabc»",
	`curl -H "Authorization: Bearer «abc123def456»" https://example.com`,
	`{"Authorization": "Basic «dXNlcjpwYXNz»"}`,
	"use Bearer «" + random + "» there",
	"postgres://app:«p@ss:w0rd»@db.example.com:5432/app",
	"redis://:«swordfish»@cache",
	"https://hooks.slack.com/services/«T000/B000/" + random + "»",
	"mysql --password=«swordfish» app",
	"PGPASSWORD=«swordfish» psql",
	"Server=db;Password=«a1;b»;Database=app",
	"https://example.com/?access_token=«abc123def»&page=2",
	"deploy --token «abc123def456» --force",
	"login --password «hunter2»",
	"curl -u admin:«hunter2» example.com",
	"API_KEY: «abc123def»",
	"export API_KEY=«abcdefgh»",
	"DB_PASSWORD: «swordfish»",
	"AWS_SECRET_ACCESS_KEY=«wJalrXUtnFEMI/K7MDENG/bPxRfiCYEXAMPLEKEY»",
	`{"password": "«correct horse»"}`,
	`{\"password\":\"«swordfish»\"}`,
	`clientSecret = '«` + random + `»'`,
	"the password is «hunter2».",
	"The staging password is «swordfish».",
	"The password for the staging db is «Tr0ub4dor&3», ask Ana",
	"log in with password «hunter2024»",
	"The API key is «" + random + "»",
	"token=«" + strings.Repeat(random, 40) + "» next",
	"mysql -u root -p«S3cretPw» app",
	"mysqldump -uroot -p'«S3cret Pw»' app",
	"mysql -u root -p«swordfish»",
	"sshpass -p «S3cretPw» ssh -p 2222 host",
	"docker login -u me -p «swordfish» registry.example.com",
	"redis-cli -h cache -a «S3cretPw» ping",
	"sqlcmd -S db -U sa -P «S3cretPw»",
	"curl -uadmin:«S3cretPw» example.com",
	"echo «swordfish» | sudo -S ls",
	"echo -n '«" + random + "»' | docker login --password-stdin",
	"gh secret set FOO --body «" + random + "»",
	"curl -H 'Cookie: «theme=dark; session=" + random + "»' example.com",
	"git clone https://«" + random + "»@example.com/a/b",
	"https://example.com/c?sv=2022&sig=«" + random + "%3D»",
	"https://example.com/api?key=«" + random + "»&q=1",
	"postgres://app:«p4ss/word»@db/app",
	"root:«swordfish»@tcp(localhost:3306)/app",
	"STRIPE_KEY='«" + random + "»'",
	"DD_APP_KEY=«9f86d081884c7d659a2feaa0c55ad015»",
	"DB_PASSWORD_PROD=«swordfish» API_KEY_2=",
	"Server=db;Uid=sa;Pwd=«swordfish»;",
	"user: admin, pass: «S3cretPw»",
	"<password>«swordfish»</password>",
	"CREATE USER a WITH PASSWORD '«swordfish»';",
	"CREATE USER a IDENTIFIED BY '«swordfish»';",
	"client-key-data: «" + random + "»",
	"Our Stripe key is «" + random + "».",
	"The password for staging.example.com is «S3cretPw»",
	"The credentials are «admin:S3cretPw»",
	"db:\n  password: «swordfish»\n  user: app",
}

var harmlessTexts = []string{
	"The release code is QX-6180.",
	"The deploy token is QX-6180.",
	"Fixed in 3f786850e387550fdab836ed7e6dc881de23001b and ee5a405.",
	"Request 123e4567-e89b-12d3-a456-426614174000 failed.",
	"See /usr/local/lib/node_modules/task-runner-configuration-v2/index.js",
	"The password is stored in the vault. The password is required.",
	"The password is in 1Password; the token is rotated every 30 days.",
	"Reset password: click the link. The secret: keep it simple.",
	"The API key is OPENAI_API_KEY, and the secret is ~/.config/app/secret.",
	"max_tokens=4096 token=5 cache key=user:123 sort_key=name",
	"PASSWORD=$DB_PASSWORD TOKEN=${TOKEN} --token <token> --password-file x.txt",
	"password = os.environ['PW']; token = lexer.next(); if password == other",
	"password: string; apiKey: process.env.API_KEY",
	"cat /etc/passwd: denied; docker run -u 1000:1000 app; git push -u origin main",
	"ssh://git@example.com:22/repo and http://localhost:8080/@me",
	"sk-learn-compatible-estimators and npm_config_registry_for_all_the_packages",
	"Authorization is checked by the gateway. Use Bearer authentication.",
	"A key begins with -----BEGIN PRIVATE KEY----- and is never committed.",
	"パスワードは金庫にあります。",
	"mysql -u root -p app; mkdir -p build2; find mysql -print; docker run --name mysql -p3306:3306 mysql",
	"docker run --name mongo -p 27017:27017 mongo; redis-cli -a $PW ping; use sshpass -p instead",
	"echo $TOKEN | docker login --password-stdin; echo done2 | tee log",
	"--- PASS: TestFormat1Opens. The second pass: inlining. KEEP_PASS=1 PWD=/tmp/a8Xk29fj",
	"The cache key is " + random + ", and the public key: " + random + ".",
	"The key 3f786850e387550fdab836ed7e6dc881de23001b expires. key=ThisIsAVeryLongSettingNameV2",
	"The password is base64-encoded. The password is SHA-256 hashed. The token is HS256-signed.",
	"Password: required",
	"GOOGLE_APPLICATION_CREDENTIALS=C:\\keys\\app.json access_token = refreshedToken.token;",
	"Pass <token> or <password> as the 2nd argument, as in <b>bold</b>. Cookie: theme=dark",
	"http://localhost:3000/users/a@example.com and http://host:port/@scope/pkg",
	"Ask for the password of the wiki. Build is 20240101a.",
}

func TestASecretBetweenANameAndItsValueIsFoundToo(t *testing.T) {
	if got := Text("The password for my ghp_" + random + " is hunter2"); strings.Count(got, Mark) != 2 {
		t.Errorf("got %q", got)
	}
}

func TestSecretsAreReplacedAndTheRestIsKept(t *testing.T) {
	for _, leak := range leaks {
		before, rest, _ := strings.Cut(leak, "«")
		secret, after, _ := strings.Cut(rest, "»")
		if got, want := Text(before+secret+after), before+Mark+after; got != want {
			t.Errorf("got  %q\nwant %q", got, want)
		}
	}
}

func TestOrdinaryTextIsLeftAloneWithoutAllocating(t *testing.T) {
	for _, text := range harmlessTexts {
		if got := Text(text); got != text {
			t.Errorf("got  %q\nwant %q", got, text)
		} else if n := testing.AllocsPerRun(1, func() { Text(text) }); n > 0 {
			t.Errorf("%q: %v allocations", text, n)
		}
	}
}

func FuzzRedactingTwiceChangesNothingMore(f *testing.F) {
	for _, text := range append(leaks, harmlessTexts...) {
		f.Add(strings.NewReplacer("«", "", "»", "").Replace(text))
	}
	f.Fuzz(func(t *testing.T, text string) {
		if once := Text(text); Text(once) != once {
			t.Errorf("%q became %q and then %q", text, once, Text(once))
		}
	})
}

func BenchmarkText(b *testing.B) {
	text := strings.Join(harmlessTexts, " ")
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		Text(text)
	}
}
