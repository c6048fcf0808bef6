"""Fake secrets, put together here so that no scanner takes this repository for a leak."""

import random
import string

_chance = random.Random(5)


def noise(length, alphabet=string.ascii_letters + string.digits):
    return "".join(_chance.choices(alphabet, k=length))


def _hex(length):
    return noise(length, "0123456789abcdef")


def _upper(length):
    return noise(length, string.ascii_uppercase + "234567")


KEY_LINES = [noise(31) + "/" + noise(32), noise(64), noise(10) + "=="]
KEY_HEADER, KEY_FOOTER = (f"-----{word} RSA PRIVATE" + " KEY-----" for word in ("BEGIN", "END"))

# The kind, the text with {} where the secret stands, and the secret.
PLANTED = [
    ("private key", f"{KEY_HEADER}\n{{}}\n{KEY_FOOTER}", "\n".join(KEY_LINES)),
    ("private key", "{}", "AGE-SECRET" + "-KEY-1" + _upper(58)),
    ("monotrunk token", "{}", "mt" + "_" + _hex(48)),
    ("AWS key", "{}", "AK" + "IA" + _upper(16)),
    ("GitHub token", "{}", "gh" + "p_" + noise(36)),
    ("GitHub token", "\x1b[32m{}\x1b[0m", "github" + "_pat_" + noise(22) + "_" + noise(59)),
    ("GitLab token", "{}", "gl" + "pat-" + noise(20)),
    ("Anthropic key", "{}", "sk-" + "ant-api03-" + noise(95)),
    ("OpenAI key", "{}", "sk-" + "proj-" + noise(120)),
    ("OpenAI key", "{}", "sk" + "-" + noise(48)),
    ("OpenRouter key", "{}", "sk-" + "or-v1-" + _hex(64)),
    ("Google key", "{}", "AI" + "za" + noise(35)),
    ("Google key", "{}", "GOC" + "SPX-" + noise(28)),
    ("Slack token", "{}", "xo" + "xb-1234567890-" + noise(24)),
    ("Slack token", "https://hooks.slack" + ".com/services/T0A/B0B/{}", noise(24)),
    ("Stripe key", "{}", "sk" + "_live_" + noise(24)),
    ("npm token", "{}", "np" + "m_" + noise(36)),
    ("PyPI token", "{}", "py" + "pi-Ag" + noise(70)),
    ("Hugging Face token", "{}", "h" + "f_" + noise(34)),
    ("SendGrid key", "{}", "S" + "G." + noise(22) + "." + noise(43)),
    ("Docker token", "{}", "dckr" + "_pat_" + noise(27)),
    ("DigitalOcean token", "{}", "do" + "p_v1_" + _hex(64)),
    ("Vault token", "{}", "hv" + "s." + noise(90)),
    ("JSON web token", "{}", ".".join(["ey" + "J" + noise(17), "ey" + "J" + noise(40), noise(43)])),
    ("URL password", "postgres://app:{}@db.invalid/pay", "p@ss" + noise(9)),
    ("authorization header", "Authorization: Bearer {}", _hex(64)),
    ("assignment", "DB_PASSWORD={}", "sword" + "fishes"),
    ("assignment", 'export CLIENT_SECRET="{}"', "grüße \U0001f511 " + noise(8)),
    ("assignment", "aws_secret_access_key = {}", noise(20) + "/" + noise(19)),
    ("assignment", '"apiKey": "{}"', _hex(32)),
    ("assignment", "password: {}", "hunter2" + noise(5)),
    ("assignment", "GITHUB_TOKEN_PROD={}", "7" + noise(23)),
    ("assignment", "DB_PASSWORD_2={}", "hunter2" + noise(5)),
    ("assignment", "SECRET_KEY = '{}'", "django-insecure-7#$%(" + noise(40)),
    ("URL password", "postgres://app:{}@db.invalid/pay", noise(9) + "/" + noise(9) + "="),
    ("URL password", "amqp://:{}@queue.invalid:5672/a@b", "/7/x@" + noise(9)),
    ("URL password", "app:{}@tcp(db.invalid)/pay", "stone" + "/fishes"),
    ("assignment", "Pwd={};", "angel" + "fishes"),
    ("assignment", "Server=db;Uid=app;pwd={};Encrypt=yes", "two clown" + "fishes"),
    ("assignment", "Data Source = db; Pooling = no; Password = {}", "lion" + "fishes"),
    ("assignment", "PWD={{{}}};DSN=pay", "cat;" + "fishes"),
    ("assignment", "host=db user=app password={} dbname=pay", "dog" + "fishes"),
    ("assignment", "jdbc:mysql://db/pay?user=app&password={}&ssl=true", "sun" + "fishes"),
    ("assignment", "ENV API_TOKEN {}", "gold" + "fishes"),
    ("assignment", "  12→ENV\tDB_PASSWORD  {}", "three blue" + "fishes"),
    ("assignment", 'Step 2/9 : ENV DB_PASSWORD_2 "{}"', "star" + "fishes"),
    ("assignment", "+env stripe_api_key {}", "7" + noise(23)),
    ("assignment", "setenv NPM_TOKEN {} # csh", "flat" + "fishes"),
    ("assignment", "set -gx CLIENT_SECRET '{}'", "cuttle" + "fishes"),
]
ALL_PLANTED = "\n".join(text.format(secret) for _, text, secret in PLANTED)
