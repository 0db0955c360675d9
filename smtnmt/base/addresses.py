"""Web addresses as they may be shown: without the user, password, query and fragment, where secrets travel."""

import re

# After a colon that starts no port comes a password, which people write with its `/`, `?` and `#` unescaped.
_CREDENTIALS = re.compile(r"[^/?#:\[]*:(?!\d*(?:[/?#]|$)).*@|[^/?#]*@", re.DOTALL)
_IN_TEXT = re.compile(r"""(://|https?:/+)(\S*[^\s"'.,:;)}\]])""")  # An address taken for a path has lost a slash.


def public_address(url: str) -> str:
    """A URL without its credentials, query and fragment."""
    scheme, separator, rest = url.partition("://")
    return scheme + separator + _host_and_path(rest)


def hide_secrets(text: str) -> str:
    """The text, with the credentials, query and fragment taken out of each URL in it."""
    return _IN_TEXT.sub(lambda found: found[1] + _host_and_path(found[2]), text)


def _host_and_path(rest: str) -> str:
    if credentials := _CREDENTIALS.match(rest):
        rest = rest[credentials.end() :]
    return re.split(r"[?#]", rest, maxsplit=1)[0]
