import pytest
from hypothesis import given
from hypothesis import strategies as st

from processors.redact import redact

RANDOM = "q7Zt" + "B2xK9mWv" * 4
WORD = "hun" + "ter2"
MIXED = "Tr0mb" + "one!77"
BEGIN, END = (f"-----{edge} RSA PRIVATE" + " KEY-----" for edge in ("BEGIN", "END"))
JWT = ".".join(["ey" + "JhbGciOiJIUzI1NiJ9", "ey" + "JzdWIiOiIxMjMifQ", RANDOM])

PREFIXES = ["sk-", "sk-proj-", "sk-ant-api03-", "sk-or-v1-", "sk_live_", "ghp_", "github_pat_", "glpat-", "xoxb-"]
SECRETS = [
    *(("use {} for now", prefix + RANDOM, "api key") for prefix in [*PREFIXES, "AIza", "hf_", "gsk_", "xai-", "npm_"]),
    ("id {}.", "AK" + "IA" + "Q7ZTB2XK9MWVB2XK", "api key"),
    ("我的是{}，别外传", "sk-" + RANDOM, "api key"),
    ("got {} back", JWT, "token"),
    ("it printed [32m{}[0m", "ghp_" + RANDOM, "api key"),
    ("it printed \\u001b[0;1m{} then", JWT, "token"),
    ("https://api.example/bot{}/getMe", "123456789:" + "AA" + RANDOM, "bot token"),
    ("-H 'Authorization: Bearer {}'", RANDOM, "token"),
    ("Authorization: Basic {}", "dXNlcjpw" + "YXNzd29yZA==", "token"),
    ("Cookie: {}", f"sid={RANDOM}; theme=dark", "token"),
    ("X-Api-Key: {}", RANDOM, "api key"),
    ("my API key is {}, keep it", RANDOM, "api key"),
    ("export STRIPE_KEY={}", RANDOM, "api key"),
    ("AWS_SECRET_ACCESS_KEY={}", RANDOM + "/x+Y", "api key"),
    ('{{"client_secret": "{}", "port": 80}}', RANDOM, "secret"),
    ("run --token {} --port 80", RANDOM, "token"),
    ("TOKEN={} next", RANDOM * 40, "token"),
    ("https://a.example/x?access_token={}&page=2", RANDOM, "token"),
    ("https://a.example/x?page=2&sig={}", RANDOM, "token"),
    ("https://hooks.slack.com/services/{}", "T01/B02/" + RANDOM, "token"),
    ("postgres://app:{}@db.example:5432/app", "p@ss" + WORD, "password"),
    ("redis://:{}@db.example", WORD, "password"),
    ("My password is {}.", WORD, "password"),
    ("my password is {} and the user is kim", "sword" + "fish", "password"),
    ("my password is {}", "butter" + "fly", "password"),
    ("my password is {} port 8080", WORD, "password"),
    ("my passphrase is {}.", "correct horse" + " battery staple", "password"),
    ('the password for the guest wifi is "{}", thanks', "blue " + "door 7", "password"),
    ("I changed my password to {}", "sword" + "fish", "password"),
    ("İİİ password: {}", WORD, "password"),
    ("**Password:** {}", WORD, "password"),
    ("login kim, pw {}", WORD, "password"),
    ("Das WLAN-Passwort lautet {}.", "Sonnen" + "blume", "password"),
    ("Mein Kennwort ist {}", WORD, "password"),
    ("我的密码是{}，别告诉别人", WORD, "password"),
    ("密码：{}", WORD, "password"),
    ("mi contraseña es {}", WORD, "password"),
    ("DB_PASSWORD={}\nDB_PORT=5432", WORD, "password"),
    ("DB_PASS='{}'", WORD, "password"),
    ('{{\\"password\\": \\"{}\\"}}', WORD, "password"),
    ("login --password {} --verbose", "sword" + "fish", "password"),
    ("mysql -u root -p{} shop", WORD, "password"),
    ("sshpass -p {} ssh box", WORD, "password"),
    ("curl -s -u kim:{} https://a.example", WORD, "password"),
    ("Password for the NAS in the cellar: {}", WORD, "password"),
    ("Password for the NAS: {}", "sword" + "fish", "password"),
    ("Password (work laptop): {}", WORD, "password"),
    ("Token for the build server: {}", RANDOM, "token"),
    ("this is the API key:\n\n```\n{}\n```", RANDOM, "api key"),
    ("my new password:\n{}\nthanks", WORD, "password"),
    ("The password we chose for the shared mailbox at school is {}.", WORD, "password"),
    ("ok, {} is the new wifi password.", WORD, "password"),
    ("use {} as the API key", RANDOM, "api key"),
    ("MAIL_PASSWORD_STAGING={} and restart", WORD, "password"),
    ("config['api_key'] = '{}'", RANDOM, "api key"),
    ("Le mot de passe du routeur\u202f: {}", WORD, "password"),
    ("Ma clé API est {}", RANDOM, "api key"),
    ("Der API-Schlüssel für das Wetter: {}", RANDOM, "api key"),
    ("A senha do banco é {}", WORD, "password"),
    ("La contraseña wifi es {}", WORD, "password"),
    ("Mijn wachtwoord voor de bank is {}", WORD, "password"),
    ("Пароль от почты — {}", WORD, "password"),
    *(
        (template, MIXED, "password")
        for template in [
            "Here's the password for Netflix, {}",
            "I changed the wifi password yesterday to {}.",
            "You need the password. It's {}",
            "Netflix login: kim@example.org / {}",
            "user kim, pass {}",
            "creds: admin:{}",
            "The wifi key is {}",
            "| password | {} |",
            "<password>{}</password>",
            '"passwordProd": "{}"',
        ]
    ),
    ("CREATE USER kim IDENTIFIED BY '{}';", WORD, "password"),
    ("docker login -u kim -p {} registry.example", WORD, "password"),
    ("redis-cli -h db -a {} ping", WORD, "password"),
    ("echo {} | sudo -S reboot", WORD, "password"),
    ('psk="{}"', WORD, "password"),
    ("Lösenordet är {}", WORD, "password"),
    ("**Password:** {} for the guest network", "Sun" + "flower", "password"),
    ("my OpenWeather key is {}", RANDOM, "api key"),
    ("here's my GitHub token, {}", RANDOM, "token"),
    ("My seed phrase is {}.", " ".join(["maple", "orbit", "canal"] * 4), "secret"),
    ("My PIN is {}.", "48" + "21", "pin"),
    ("Our PIN for the shed, by the way: {}.", "48" + "21", "pin"),
    ("The password for the router, before I forget, is {}", "Lark" + "spur77", "password"),
    ("Die PIN für die Karte lautet {}", "48" + "21", "pin"),
    ("card {}, exp 12/29", "4111 " + "1111 " * 2 + "1111", "card number"),
    ("card {}", "3782" + "82246310005", "card number"),
    ("here:\n{}\nthanks", f"{BEGIN}\n{RANDOM}\n{RANDOM}\nab==\n{END}", "private key"),
    ('"{}"', f"{BEGIN}\\n{RANDOM}\\n{END}", "private key"),
    ("{}\n\nthe paste was cut off", f"{BEGIN}\n{RANDOM}\nq7Zt", "private key"),
]
ORDINARY = [
    "commit 9fceb02d0ae598e95dc970b74767f19372d61af8 on main",
    "session 3f2b8c1e-7a4d-4e9b-b1c2-5d6e7f8a9b0c",
    "My booking code is XK7P2Q and the locker code is 4411.",
    "Call +49 151 2345 6789 or 4155550123; the server is at http://10.0.0.5:8443/a@b",
    "order 4111111111111112 at 1798190000000",
    "max_tokens = 2000, token_count: 123456789, the token limit is 128000",
    "the password is stored in 1Password",
    "The password is wrong again. My password is too short. The password is missing.",
    "Das Passwort ist im Tresor gespeichert. 密码是什么？",
    "I forgot my password yesterday, send the password to Maria",
    "password: str, password = getpass(), token = os.environ['TOKEN'], password=$DB_PASSWORD",
    'apiKey: "${OPENAI_API_KEY}", password: <your password>, password: ********',
    "--password-file /run/secrets/db --secret-input-mode plaintext",
    "`auth.password`: WebSocket login",
    "PWD=/home/kim/app, see /etc/passwd and ~/.ssh/id_ed25519",
    "the sort key is created_at; session key: agent:main:main; cache_key=9fceb02d0ae598e95dc970b7",
    "pin 13 is the LED; shipping 2024 boxes; pin the version to 1234",
    "sk-learn-pipeline-for-text-classification and task-9fceb02d0ae598e95dc970b7",
    "the bearer of bad news; passport number C01X00T47; boarding pass: 14A",
    f"the file starts with {BEGIN} and is in ~/.ssh",
    "I forgot the password for the shop and my booking code is XK7P2Q",
    "My password manager is 1Password. KeePass2 is my password manager.",
    "The password for the NAS: see the sticker. Password for the bank: unchanged",
    "The day to change the password that we use at work is 2027-01-15.",
    "PASSWORD_MIN_LENGTH=120000 and TOKEN_FILE=a1b2c3d4e5f6a7b8c9",
    "Security is the key. The key to the flat in block 4 is under mat B12345.",
    "Things to do once I have the password:\nPrint the tickets",
    "git@example.com:kim/app.git",
    "password_changed_at: 2026-12-01T10:00:00Z, password_attempts = 100000",
    "token_address: 0x6B175474E89094C44Da98b954EedeAC495271d0F",
    "self.password = passwd; connect(password=db_password); pwd = (self.password.encode())",
    "[sudo] password for kim:\nkim@host1:~$ ls",
    "* **1Password**: Supports passkeys.\n* **Password**: Enter the one you chose.",
    "Pin for the map: 1200 Main Street",
    "the password issue: JIRA-1234",
    "The login fails on my phone, which is iPhone15Pro",
    "I lost the password, and the video's id is dQw4w9WgXcQ",
    "The public key is 9fceb02d0ae598e95dc970b74767f19372d61af8",
    "The tests pass on 9fceb02d0a, see test_b2C_flow",
]


@pytest.mark.parametrize(("template", "secret", "what"), SECRETS, ids=range(len(SECRETS)))
def test_the_secret_goes_and_the_text_around_it_stays(template, secret, what):
    redacted = redact(template.format(secret))
    assert redacted == template.format(f"[redacted: {what}]")
    assert redact(redacted) == redacted


@pytest.mark.parametrize("text", ORDINARY)
def test_ordinary_values_and_talk_about_secrets_stay(text):
    assert redact(text) == text


@pytest.mark.parametrize(
    ("coloured", "plain"),
    [
        (f"got \x1b[38;5;208mghp_{RANDOM}\x1b(B\x1b[m back", "got [redacted: api key] back"),
        (f"DB_\x1b[01;31m\x1b[KPASSWORD\x1b[m\x1b[K={WORD}", "DB_PASSWORD=[redacted: password]"),
        ("\x1b[32m12 passed\x1b[0m in a[1m]", "12 passed in a[1m]"),
    ],
    ids=["a key", "a name that grep marked", "no secret"],
)
def test_terminal_colours_go_and_hide_no_secret(coloured, plain):
    assert redact(coloured) == plain


PIECES = ["password", "token", "api_key", "PIN", " is ", "=", ": ", '"', "'", " ", "\n", "://", "@", ":", "Bearer "]
PIECES += ["\x1b", "[0m"]


@given(st.lists(st.sampled_from([*PIECES, "密码是", "1234", "sk-", "\ud83e", WORD, RANDOM, BEGIN, END]), max_size=12))
def test_redacting_twice_changes_nothing_more(pieces):
    once = redact("".join(pieces))
    assert redact(once) == once


@pytest.mark.parametrize(
    "unit", ["password ", "login: a1, ", "token=", "://a:", "sk-", "eyJ", "4111 ", "curl -", BEGIN, " "]
)
def test_a_secret_is_found_after_a_long_run_of_near_misses(unit):
    assert redact(f"{unit * 20_000}.\n\nMy password is {WORD}").endswith("My password is [redacted: password]")
