"""IPM 2 and earlier write arguments, paths, labels and the environment into XML without escaping them."""

import re

_USER_TEXT = re.compile(
    rb'(<cmdline realpath=")(.*?)("(?: md5sum="\w*")? ?>)((?s:.*?))(</cmdline>)'
    rb'|(<region (?:id="\d+" )?label=")((?s:.{0,4096}?))(" (?:nexits|wtime|id)=")'
    rb"|(<env>)((?s:.*?))(</env>)"
    rb"|(<pre>)((?s:.*?))(</pre>)"
)
_SPECIAL = re.compile(rb'[&<>"\x00-\x08\x0b\x0c\x0e-\x1f]')


def escape_user_text(xml: bytes) -> bytes:
    return _USER_TEXT.sub(_escape_match, xml)


def _escape_match(match: re.Match[bytes]) -> bytes:
    """Markup and the user's text take turns in a match's groups."""
    groups = [group for group in match.groups() if group is not None]
    groups[1::2] = [_SPECIAL.sub(_escape_byte, text) for text in groups[1::2]]
    return b"".join(groups)


def _escape_byte(match: re.Match[bytes]) -> bytes:
    byte = match[0][0]
    return (b"\\x%02x" if byte < 32 else b"&#%d;") % byte
