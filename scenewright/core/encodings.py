"""Text from bytes, in whatever encoding it was saved."""

import codecs
import contextlib
import re

_NOT_LATIN = ("cp1251", "cp1253", "cp1255", "cp1256", "cp874", "cp932", "gb18030", "cp949", "cp950")


def code_page_of(data: bytes, latin: str = "cp1252", others: tuple[str, ...] = _NOT_LATIN) -> str:
    """A few accents cannot tell one Latin code page from another. Whole words in another script can be told."""
    from charset_normalizer import from_bytes

    if not re.search(rb"[\x80-\xff]{4}", data):
        return latin
    words = b" ".join(dict.fromkeys(re.findall(rb"(?:[\x80-\xff]+[@-~]?)+", data)))
    best = from_bytes(b" ".join([words] * (1 + 400 // len(words))), cp_isolation=list(others)).best()
    return best.encoding if best else latin


def decoded(data: bytes) -> str:
    """Unicode, with or without a mark, or else one of Windows' code pages."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", "replace")
    if b"\0" in data[:2]:
        return data.decode("utf-16-be" if data[0] == 0 else "utf-16-le", "replace")
    with contextlib.suppress(UnicodeError):
        return data.decode("utf-8-sig")
    return data.removeprefix(codecs.BOM_UTF8).decode(code_page_of(data[:100_000]), "replace")
