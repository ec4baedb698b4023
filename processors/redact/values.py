"""Judge a value by its looks alone: a secret, an ordinary word, or a stand-in for a secret."""

from processors.patterns import compiled

# What stands where a secret would: a variable, a path, a call, a mask or our own placeholder.
_REFERENCE = (
    r"\[redacted|\$[{(]|\$[A-Za-z_]+$|\$[A-Z_0-9]+$|%\w+%|%s$|\{|<.*>$|<[a-z]+$|[~.]{0,2}/[\w.-]+(?:/|$)|\w+://"
    r"|[A-Za-z_][\w.]*(?:\(|\[|<\w+>)|[A-Za-z_]+(?:[?!]?\.[A-Za-z_]+)+$|[A-Z]+(?:_[A-Z]+)+$|[\W_xX]*$|(?i:your[_-])"
    r"|\([a-z_]+[.(]|!(?:Ref|Sub)$|%s\W|(?:passwd|pwd|credentials|user)$|(?=[a-z_]*pass)[a-z]+(?:_[a-z]+)+$"
)
_HARMLESS = (
    r"(?i)v?\d+(?:[.:/,-]\d+)+\w{0,2}|\d+-?(?:[a-z]{1,2}|char\w*|digits?|bits?|days?)|1password|--.*"
    r"|[\w.+-]+@[\w-]+(?:\.[a-z]{2,})+|[\w./-]+\.(?:com|org|net|io|txt|md|json|ya?ml|env|kdbx|pdf)"
    r"|(?:sha|aes|rsa|base|argon|pbkdf|oauth|wpa)-?\d+\w{0,2}|\d{4}-\d\d-\d\dT[\d:.+Z-]+|[\w.-]+@[\w.-]+:[~/].*"
)
_ORDINARY = """
    a an the my your his her our their its this that these those it in on at to for from of with by as and or but if so
    not no none null nil true false yes undefined str string int bytes bool boolean any optional password secret token
    what where which how too very also still now just only always never same different wrong right correct incorrect
    invalid valid weak strong long short empty blank safe secure insecure fine ok okay good bad new old lost gone set
    reset sent kept written hidden unknown known forgotten shown given taken there here under inside behind being one
    something somewhere whatever easy hard simple case-sensitive sensitive mandatory necessary temporary default ready
    about due out over like more less no longer already public private important present up down all we you i be get
    der die das ein eine im am auf bei beim nicht noch zu sehr falsch richtig sicher unsicher abgelaufen leer geheim
    gespeichert geändert ungültig gültig weg neu alt schon wie leider dasselbe gleich dort hier mein dein kein
    el la le les un une en dans sur pas trop muy incorrecta incorrecto faux
    every each again time missing working failing changing expiring available terrible useless pretty quite way kinda
    case
"""
ORDINARY_WORDS = frozenset(_ORDINARY.split())


def looks_secret(value: str, what: str) -> bool:
    """Whether its looks alone set it apart from words, dates, addresses and versions."""
    if what == "pin":
        return bool(compiled(r"\d{4,8}").fullmatch(value))
    if what != "password":
        return is_opaque(value) and not is_reference(value)
    if len(value) < 6 or is_reference(value) or compiled(_HARMLESS).fullmatch(value):
        return False
    return bool(compiled(r"\d|[^\W\d][!@#$%^&*+_]+\w|[a-z][A-Z]\w*[a-z][A-Z]").search(value))


def is_unmistakable(value: str) -> bool:
    """Whether it is mixed as only a password is. Codes and ids are in one case, and a product's name ends in digits."""
    is_mixed = compiled(r"(?=.*[a-z])(?=.*\d)(?:.*[!@#$%^&*]|(?=.*[A-Z]).*\d[A-Za-z])").match(value)
    return (
        bool(is_mixed) and len(value) >= 8 and not set(value) & set("()[]{}/\\=:") and looks_secret(value, "password")
    )


def is_plain_word(value: str) -> bool:
    """Whether it cannot be a password even where one is expected."""
    return len(value) < 4 or is_reference(value) or is_ordinary(value, mid_sentence=False)


def may_be_password(value: str) -> bool:
    return len(value) >= 6 and not is_plain_word(value) and not compiled(_HARMLESS).fullmatch(value)


def is_opaque(value: str) -> bool:
    """Whether it looks generated: long, with letters and digits mixed."""
    return (
        len(value) >= 16
        and bool(compiled(r"[\w.+/=~%-]+").fullmatch(value))
        and len(compiled(r"\d[A-Za-z]|[A-Za-z]\d").findall(value)) >= 2
    )


def is_reference(value: str) -> bool:
    return bool(compiled(_REFERENCE).match(value))


def is_ordinary(word: str, mid_sentence: bool) -> bool:
    """Whether it reads as talk about a password (`stored`, `wrong`) and not as the password."""
    endings = "ed|ing|ly|[ai]ble" if mid_sentence else "ed"
    word = word.rstrip("!")
    return word.lower() in ORDINARY_WORDS or bool(compiled(f"[A-Za-z][a-z-]+(?:{endings})").fullmatch(word))
