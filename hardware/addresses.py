"""Camera addresses as they may be shown. A mistyped one cannot be parsed, so this goes by its looks, and hides too much
rather than too little."""

import re

HIDDEN = "***"
SCHEME = re.compile(r"[A-Za-z][A-Za-z0-9+]+(?:[:;]\s*[/\\]+|//+)")
DRIVE = re.compile(r"[A-Za-z]:[/\\]")
NO_PORT = re.compile(r"^([^/\\\s\[:]*):(?!\d{1,5}(?:/|$))(?=\S)[^/]+")  # name:password, with its @ forgotten
PATH = re.compile(r"^([^/]+/)[^\s\"']+")  # any part of it may be a token
SECRET_FIELD = re.compile(r"((?:pass|pwd|pw|token|key|secret|auth)\w*=)[^&/]*", re.IGNORECASE)


def without_secrets(address: str) -> str:
    """Anything that holds none, such as a file's name, stays as it is."""
    if DRIVE.match(address):
        return address
    scheme = found[0] if (found := SCHEME.match(address)) else ""
    rest = address.removeprefix(scheme)
    login, at, host = rest.rpartition("@")
    if at and (scheme or re.search("[:;]", login)):
        scheme, rest = f"{scheme}{HIDDEN}@", host
    if scheme or re.search(r":.*/", rest):
        rest = NO_PORT.sub(rf"\1:{HIDDEN}", rest.partition("?")[0])
        rest = PATH.sub(rf"\1{HIDDEN}", rest) if scheme or HIDDEN in rest or re.match(r"[\w.-]+:\d+/", rest) else rest
    return scheme + SECRET_FIELD.sub(rf"\1{HIDDEN}", rest)
