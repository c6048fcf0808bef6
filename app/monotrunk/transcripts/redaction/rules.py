"""What counts as a secret. Patterns are RE2, and their first group that matched is the secret."""

import re
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Rule:
    kind: str
    pattern: str
    hint: str = ""
    """Found in the undecoded text wherever `pattern` could match. Empty means anywhere."""
    accepts: Callable[[bytes, int, int], bool] = lambda text, start, end: True
    parts: re.Pattern[bytes] = re.compile(rb"[^\r\n]+")
    """What is masked of the secret. Line breaks stay, so that line numbers hold."""


# A colour code or a percent escape ends in a letter or digit, and still parts two words.
_START = r"(?:^|[^A-Za-z0-9]|\x1b\[[0-9;]*[mK]|%[0-9A-Fa-f]{2})"
_ALNUM = "[A-Za-z0-9]"
_URL_SAFE = "[A-Za-z0-9_-]"
_BASE64 = "[A-Za-z0-9+/=]"
_ENCODED_RUN = re.compile(rb"[A-Za-z0-9+/_-]{120}")
_REFERENCE = re.compile(
    rb"\$[({]|\$[A-Z_][A-Z0-9_]*\b|\$[a-z_]+\Z|\$\d\Z|#?\{.*\}|\{\{|<.*>|<[a-z -]+\Z|%\w+%\Z"
    rb"|%[(s]|[*.]+\Z|[xX]+\Z|\[[A-Za-z _]+\]\Z|(?i:your[_-])|.*(\*\*\*|\.\.\.)\Z"
)
_SETTING = re.compile(rb"(?i)(true|false|none|null|nil|undefined|yes|string|required)\W*\Z")
_PATH = re.compile(rb"(~|\.\.?)/|/[a-z]+/[\w./-]*\Z|https?://")
_CODE = re.compile(
    rb"[A-Za-z_][\w.]*(\(.*\)|\[.*\]|[(\[][\w.]*)[,;)]*\Z|[A-Za-z_]+(\.[A-Za-z_]+)+[,;)!]*\Z"
    rb"|[A-Z]+(_[A-Z]+)+[,;)]*\Z"
)
_ID = re.compile(rb"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|[0-9a-f]{40}")
_ABOUT_A_SECRET = re.compile(
    rb"_(IDS?|NAME|ARN|UR[LI]|FILE|PATH|DIR|HEADER|TYPE|ADDRESS|PREFIX|PATTERN|REGEX|VERSION|TTL"
    rb"|LENGTH|SECONDS|MS|AT|ALGORITHM|ENCRYPTION)(_[A-Z0-9]+)*[= \t]+[\"']?\Z"
)
_QUANTITY = re.compile(rb"[\d._,]+[A-Za-z]{0,3}[,;)]*")
_DIGITS = re.compile(rb"\d+")
_PLACEHOLDER = re.compile(rb"\{[A-Za-z_.]*\}")
_PORT_AND_PATH = re.compile(rb":(\d{2,5}|(?i:\w*port))[/?#,;]")
_DRIVE_OR_REMOTE = re.compile(rb"://([A-Za-z]|git@[^:]*):\Z")


def _stands_alone(text: bytes, start: int, end: int) -> bool:
    """Any short prefix turns up by chance in an image or in encrypted reasoning."""
    return not (start >= 120 and _ENCODED_RUN.match(text, start - 120))


def _is_literal(text: bytes, start: int, end: int) -> bool:
    return not _REFERENCE.match(text[start:end])


def _is_url_password(text: bytes, start: int, end: int) -> bool:
    is_port = re.match(rb"\d+[?#,]", text[start:end])
    return _is_literal(text, start, end) and not is_port


def _is_url_password_with_slash(text: bytes, start: int, end: int) -> bool:
    """A path may hold an `@` too, after `host:8080/`, `C:/` or `git@host:group/`."""
    is_path = _PORT_AND_PATH.match(text, start - 1) or _DRIVE_OR_REMOTE.search(
        text, max(0, start - 80), start
    )
    return not is_path and _is_literal(text, start, end)


def _is_value(text: bytes, start: int, end: int) -> bool:
    value = text[start:end]
    is_code = text[start - 1] not in b"\"'" and _CODE.match(value)
    return not (is_code or any(each.match(value) for each in (_REFERENCE, _SETTING, _PATH)))


def _is_connection_password(text: bytes, start: int, end: int) -> bool:
    """Braces quote a value in ODBC, and name one in a template."""
    return not _PLACEHOLDER.match(text, start - 1) and _is_value(text, start, end)


def _is_password(text: bytes, start: int, end: int) -> bool:
    value = text[start:end]
    is_quoted = text[start - 1] in b"\"'"
    is_telling = is_quoted and b"password" not in value.lower()
    has_digit = _DIGITS.search(value) and not re.match(rb"(?i)(base|u?int|utf|sha)\d", value)
    return b" " not in value and bool(is_telling or has_digit) and _is_value(text, start, end)


def _is_random(text: bytes, start: int, end: int) -> bool:
    value = text[start:end]
    words = re.findall(rb"[a-z]{3,}", value)
    is_prose = sum(map(len, words)) > 0.7 * len(value)
    is_mixed = _DIGITS.search(value) or (value != value.lower() and value != value.upper())
    return bool(is_mixed) and not is_prose and _is_value(text, start, end)


def _is_random_and_no_id(text: bytes, start: int, end: int) -> bool:
    return _is_random(text, start, end) and not _ID.fullmatch(text[start:end])


def _is_qualified_secret(text: bytes, start: int, end: int) -> bool:
    """`API_KEY_PROD` holds a key, and `API_KEY_ID` something else."""
    name = text[max(0, start - 80) : start]
    if _ABOUT_A_SECRET.search(name) or _QUANTITY.fullmatch(text[start:end]):
        return False
    names_password = b"PASS" in name.rstrip(b"\"'").split()[-1]
    return (_is_password if names_password else _is_random_and_no_id)(text, start, end)


def _token(kind: str, prefix: str, rest: str) -> Rule:
    return Rule(kind, f"{_START}((?:{prefix}){rest})", prefix, _stands_alone)


def _assigned(
    name: str, operator: str, value: str, accepts: Callable[[bytes, int, int], bool]
) -> Rule:
    return Rule("assignment", name + operator + value, rf"{name}[\\\"' \tt]*[:=]", accepts)


def _declared(name: str, value: str, accepts: Callable[[bytes, int, int], bool]) -> Rule:
    """Set with no operator, as by `ENV NAME value` in a Dockerfile."""
    hint = r"(?:(?i:env|setx)|set +-[\w -]+)[\\ \tt]+\w*(?i:pass|pwd|secret|token|key|credential)"
    return Rule("assignment", rf"{_DECLARATION}[ \t]+\w*{name}[ \t]+{value}", hint, accepts)


def _in_connection_string(pattern: str) -> Rule:
    return Rule("assignment", pattern, "(?i:pwd|password) *=", _is_connection_password)


def _any_value(shortest: int) -> str:
    more = f"{{{shortest},}}"
    return rf"""(?:"([^"\n]{more})"|'([^'\n]{more})'|([^\s"'`=][^\s"'`]{{{shortest - 1},}}))"""


_PEM_LINES = f"(?:[^A-Za-z]*{_BASE64}{{20,}})+"
_PRIVATE_KEY = (
    r"-----BEGIN [A-Z0-9 ]*PRIVATE KEY(?: BLOCK)?-----"
    r'(?:[^A-Za-z]*(?:Proc-Type|DEK-Info|Version|Comment): [^\n"]*)*'
    f"({_PEM_LINES}(?:(?:[^A-Za-z]*{_BASE64}+){{0,2}}[^A-Za-z]*-----END)?)"
)
_SECRET_VARIABLE = (
    "(?:PASSWORD|PASSWD|PASSPHRASE|_PASS|_PWD|SECRET|TOKEN|CREDENTIALS?|SECRET_KEY_BASE"
    "|(?:API|ACCESS|SECRET|PRIVATE|ENCRYPTION|SIGNING|MASTER|AUTH|APP|LICENSE)_?KEY)"
)
_SECRET_NAME = "(?i:secret|token|(?:api|access|secret|private|account|auth|signing)[_-]?key)"
_SEPARATOR = r"""["']?[ \t]*(?::=|=>|[:=])[ \t]*"""
_KEY_VALUE = r"""["']?([A-Za-z0-9+/_.~-]{16,}=*)"""

# A line's number or a patch's sign may come first.
_LINE_START = r"""(?:^|[\n"'`])[^A-Za-z\n]*"""
# Dockerfiles, csh, Apache, Windows and fish.
_DECLARATION = rf"(?:{_LINE_START}(?i:env)|\b(?:ENV|(?i:setenv|setx)|set(?: +-+\w+)+))"
# A sentence would go on after the word.
_LAST_WORD = (
    r"""(?:"([^"\n]{4,})"|'([^'\n]{4,})'|"""
    r"""([^\s"'`=][^\s"'`]{3,})[ \t]*(?:[\r\n"'`]|$|[ \t][#&|/]))"""
)
_CONNECTION_KEY = (
    r"\b(?i:server|data source|host(?:name)?|port|database|dbname|initial catalog|driver|dsn"
    r"|provider|sslmode|uid|user ?(?:id|name)?)"
)
# In lower case and with spaces, it would be a line of code.
_PASSWORD_KEY = r"\b(?:(?i:pwd|password)=|(?:Pwd|Password) *= *)"
# A quotation mark before a space or an operator ends a string that the password is joined to.
_QUOTED_PASSWORD = r""""([^\s"+.,;)][^"\n]*)"|'([^\s'"+.,;)][^'\n]*)'"""
_ENCLOSED_PASSWORD = rf"{_QUOTED_PASSWORD}|\{{([^{{}}\n](?:[^}}\n]|\}}\}})*)\}}"
_PASSWORD_FIELD = rf"""(?:{_ENCLOSED_PASSWORD}|([^\s;"'`={{][^;"'`\r\n]*));"""
_LAST_PASSWORD_FIELD = rf"""(?:{_PASSWORD_FIELD}|{_ENCLOSED_PASSWORD}|([^\s;"'`={{][^\s;"'`]*))"""
_OTHER_FIELDS = r"(?:[\w ]+=[^;\n]*;)*? *"

# Where two rules find the same bytes, the earlier one names the kind.
RULES = (
    Rule(
        "private key",
        _PRIVATE_KEY,
        "PRIVATE KEY",
        parts=re.compile(rb"[A-Za-z0-9+/=]{4,}"),
    ),
    _token("private key", "AGE-SECRET-KEY-1", "[A-Z0-9]{58}"),
    _token("monotrunk token", "mt_", "[0-9a-f]{48}"),
    _token("AWS key", "AKIA|ASIA", r"[A-Z0-9]{16}\b"),
    _token("GitHub token", "gh[pousr]_", f"{_ALNUM}{{36,}}"),
    _token("GitHub token", "github_pat_", r"\w{60,}"),
    _token(
        "GitLab token",
        "gl(?:pat|dt|rt|ptt|cbt|oas|agent)-",
        rf"{_URL_SAFE}{{20,}}(?:\.[0-9a-z]{{2}}\.[0-9a-z]{{9}})?",
    ),
    _token("Anthropic key", "sk-ant-", rf"[a-z]+\d\d-{_URL_SAFE}{{20,}}"),
    _token("OpenAI key", "sk-(?:proj|svcacct|admin)-", f"{_URL_SAFE}{{20,}}"),
    _token("OpenAI key", f"sk-{_ALNUM}{{8}}", f"{_ALNUM}{{24,}}"),
    _token("OpenRouter key", "sk-or-v1-", "[0-9a-f]{64}"),
    _token("Google key", "AIza", f"{_URL_SAFE}{{35}}"),
    _token("Google key", r"GOCSPX-|ya29\.", f"(?:c\\.)?{_URL_SAFE}{{24,}}"),
    _token("Slack token", "xox[abeprs]-|xapp-", r"\d[A-Za-z0-9-]{16,}"),
    Rule(
        "Slack token",
        rf"hooks\.slack\.com/services/T\w+/B\w+/({_ALNUM}{{20,}})",
        r"hooks\.slack\.com",
    ),
    _token("Stripe key", "[sr]k_(?:live|test)_|whsec_", f"{_ALNUM}{{20,}}"),
    _token("npm token", "npm_", f"{_ALNUM}{{36,}}"),
    _token("PyPI token", "pypi-Ag", f"{_URL_SAFE}{{50,}}"),
    _token("Hugging Face token", "hf_", f"{_ALNUM}{{34,}}"),
    _token("SendGrid key", r"SG\.", rf"{_URL_SAFE}{{22}}\.{_URL_SAFE}{{43}}"),
    _token("Docker token", "dckr_[po]at_", f"{_URL_SAFE}{{24,}}"),
    _token("DigitalOcean token", "do[por]_v1_", "[0-9a-f]{64}"),
    _token("Vault token", r"hv[sbr]\.", f"{_URL_SAFE}{{24,}}"),
    _token("JSON web token", rf"eyJ{_URL_SAFE}{{8,}}\.eyJ", rf"{_URL_SAFE}+\.{_URL_SAFE}{{16,}}"),
    Rule(
        "URL password",
        r"""://[^\s:/"'`]*:([^\s/"'`]{2,})@[\w\[$<{]""",
        r"://[^\s/]*@",
        _is_url_password,
    ),
    Rule(
        "URL password",
        r"""://[^\s:/"'`\[]*:([^\s/@"'`]*/[^\s@"'`]*(?:@[^\s/@"'`]*)*)@[\w\[$<{]""",
        r"""://[^\s:/"]*:[^\s/@"]*/[^\s"]*@""",
        _is_url_password_with_slash,
    ),
    # Go's MySQL driver has no scheme.
    Rule(
        "URL password",
        r"""[\w-]:([^\s:/"'`][^\s"'`]+)@(?:tcp|unix)\(""",
        r"@(?:tcp|unix)\(",
        _is_literal,
    ),
    Rule(
        "authorization header",
        rf"(?i:authorization){_SEPARATOR}[\"']?(?i:bearer|basic|token) +([\w+/.~-]{{12,}}=*)",
        "(?i:authorization)",
        _is_random,
    ),
    # A variable in the style of a `.env` file says what it holds. Other names occur all over
    # ordinary code, so there the value has to look the part too.
    _assigned(_SECRET_VARIABLE, "=", _any_value(4), _is_value),
    _assigned("(?i:password|passwd|passphrase)", _SEPARATOR, _any_value(6), _is_password),
    # Frameworks draw their signing keys from punctuation too.
    _assigned(_SECRET_VARIABLE, _SEPARATOR, r"""(?:"([^\s"]{32,})"|'([^\s']{32,})')""", _is_random),
    _assigned(_SECRET_VARIABLE, _SEPARATOR, _KEY_VALUE, _is_random),
    _assigned(f"{_SECRET_VARIABLE}(?:_[A-Z0-9]+)+", "=", _any_value(8), _is_qualified_secret),
    _assigned("_KEY", "=", _KEY_VALUE, _is_random_and_no_id),
    _assigned(_SECRET_NAME, _SEPARATOR, _KEY_VALUE, _is_random_and_no_id),
    # A Dockerfile takes the rest of the line, spaces included.
    Rule(
        "assignment",
        rf"{_LINE_START}ENV[ \t]+\w*{_SECRET_VARIABLE}[ \t]+"
        r"""([^\s"'`=][^\r\n"'`]{2,}[^\s"'`])""",
        rf"ENV[\\ \tt]+\w*{_SECRET_VARIABLE}",
        _is_value,
    ),
    _declared(_SECRET_VARIABLE, _LAST_WORD, _is_value),
    _declared("(?i:password|passwd|passphrase)", _LAST_WORD, _is_password),
    _declared(f"{_SECRET_VARIABLE}(?:_[A-Z0-9]+)+", _LAST_WORD, _is_qualified_secret),
    _declared(f"(?:_KEY|{_SECRET_NAME})", _KEY_VALUE, _is_random_and_no_id),
    # Among the fields of a connection string, a password need not look like one. ADO.NET and ODBC
    # part them by semicolons, libpq by spaces, and JDBC as a URL's query.
    _in_connection_string(
        rf"{_CONNECTION_KEY} *=[^;\n]*;{_OTHER_FIELDS}{_PASSWORD_KEY}{_LAST_PASSWORD_FIELD}"
    ),
    _in_connection_string(rf"{_PASSWORD_KEY}{_PASSWORD_FIELD}{_OTHER_FIELDS}{_CONNECTION_KEY} *="),
    _in_connection_string(rf"\b(?:Pwd|Password)={_PASSWORD_FIELD}"),
    _in_connection_string(
        rf"""{_CONNECTION_KEY}=[^\s,]+ +password=(?:{_QUOTED_PASSWORD}|([^\s"'`]+))"""
    ),
    _in_connection_string(r"""[?&](?i:pwd|password)=([^\s&#"'`]+)"""),
)
