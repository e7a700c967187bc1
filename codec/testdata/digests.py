"""Writes digests.txt, which `go test ./codec` holds each table against.

    python3 codec/testdata/digests.py > codec/testdata/digests.txt

It needs Python 3.9 and glibc's iconv. A digest is the start of the SHA-256 of a
listing. That has a line for each valid code, shorter codes first: its bytes, a
tab and its code point in hex, and a tab and "decode-only" if other bytes are
written for that character. To see a listing, name its encoding as an argument.

Every way in which a table departs from its source is spelt out here.
"""

import ctypes
import hashlib
import sys
import unicodedata
from typing import Callable, Iterable, Iterator, Optional

Convert = Callable[[bytes], Optional[bytes]]
Table = dict[bytes, tuple[str, bool]]  # a code's character, and whether it is the code written

HIGH = range(0xA1, 0xFF)
BYTES = [bytes([b]) for b in range(0x100)]
PAIRS = [bytes([lead, trail]) for lead in range(0x80, 0x100) for trail in range(0x100)]
TRIPLES = [bytes([0x8F, row, cell]) for row in HIGH for cell in HIGH]

libc = ctypes.CDLL(None)
libc.iconv_open.restype = ctypes.c_void_p


def iconv(source: str, target: str) -> Convert:
    handle = ctypes.c_void_p(libc.iconv_open(target.encode(), source.encode()))
    if handle.value == ctypes.c_void_p(-1).value:
        sys.exit(f"iconv cannot convert {source} to {target}")
    buffer = ctypes.create_string_buffer(32)

    def convert(data: bytes) -> Optional[bytes]:
        libc.iconv(handle, None, None, None, None)
        given = ctypes.byref(ctypes.c_char_p(data)), ctypes.byref(ctypes.c_size_t(len(data)))
        room = ctypes.c_size_t(len(buffer))
        out = ctypes.byref(ctypes.c_void_p(ctypes.addressof(buffer))), ctypes.byref(room)
        if libc.iconv(handle, *given, *out) != 0 or libc.iconv(handle, None, None, *out) != 0:
            return None
        return buffer.raw[: len(buffer) - room.value]

    return convert


def from_iconv(name: str, codes: Iterable[bytes] = BYTES) -> Table:
    decode, encode = iconv(name, "UTF-8"), iconv("UTF-8", name)
    table: Table = {}
    for code in codes:
        text = decode(code)
        if text and len(text.decode()) == 1:
            table[code] = (text.decode(), encode(text) == code)
    return table


def from_python(name: str) -> Table:
    return {code: (code.decode(name), True) for code in BYTES if code.decode(name, "ignore")}


def with_controls(table: Table, codes: Iterable[int] = range(0x80, 0xA0)) -> Table:
    """Windows reads an unassigned byte from 80 to 9F as the control character of that number."""
    return {**{bytes([b]): (chr(b), True) for b in codes}, **table}


def area(first: int, last: int, trails: Iterable[int]) -> list[bytes]:
    allowed = set(trails)
    return [code.to_bytes(2, "big") for code in range(first, last + 1) if code & 0xFF in allowed]


def with_private_use(table: Table, *areas: list[bytes]) -> Table:
    """Windows numbers a page's user-defined codes from U+E000."""
    codes = [code for codes in areas for code in codes]
    return {**table, **{code: (chr(0xE000 + n), True) for n, code in enumerate(codes)}}


def cp936() -> Table:
    trails = [b for b in range(0x40, 0xFF) if b != 0x7F]
    low = [b for b in trails if b <= 0xA0]
    user = area(0xAAA1, 0xAFFE, HIGH) + area(0xF8A1, 0xFEFE, HIGH) + area(0xA140, 0xA7A0, low)
    table = from_iconv("GBK", BYTES + PAIRS)
    taken = {*table, *user}
    return with_private_use(table, user, [code for code in area(0x8140, 0xFEFE, trails) if code not in taken])


def cp949() -> Table:
    table = with_controls(from_iconv("CP949", BYTES + PAIRS), [0x80])
    return with_private_use(table, area(0xC9A1, 0xC9FE, HIGH), area(0xFEA1, 0xFEFE, HIGH))


def cp950() -> Table:
    trails = [*range(0x40, 0x7F), *HIGH]
    table = from_iconv("CP950", BYTES + PAIRS)
    for code in map(bytes.fromhex, "A2A4 A2A5 A2A6 A2A7 F9E9 F9EA F9EB F9F9".split()):
        table[code] = (table[code][0], code[0] == 0xF9)  # Windows writes the later of these duplicates
    areas = (0xFA40, 0xFEFE), (0x8E40, 0xA0FE), (0x8140, 0x8DFE), (0xC6A1, 0xC8FE)
    return with_private_use(table, *(area(first, last, trails) for first, last in areas))


def ebcdic(name: str) -> Table:
    """NL is the line break that is written, and LF a second code for it."""
    # In these codes glibc differs from Java, and from its own table for the same page with a euro sign.
    corrected = {"IBM278": {b"\x71": "\\", b"\xe0": "É"}, "IBM285": {b"\xa1": "¯"}, "IBM871": {b"\x4a": "Þ", b"\xc0": "þ"}}
    table = {**from_iconv(name), **{code: (text, True) for code, text in corrected.get(name, {}).items()}}
    return {**table, b"\x15": ("\n", True), b"\x25": ("\n", False)}


def toned_letters() -> Table:
    """Code page 1258's letters with a tone mark. Six pairs stay apart, for which iconv gives a letter with the accents swapped."""
    pairs = [bytes([letter, mark]) for letter in range(1, 0x100) for mark in b"\xcc\xd2\xde\xec\xf2"]
    return from_iconv("CP1258", [pair for pair in pairs if len(unicodedata.normalize("NFC", pair.decode("cp1258", "replace"))) == 1])


def jis(escape: bytes, code: bytes) -> bytes:
    return b"\x1b" + escape + bytes(b & 0x7F for b in code) + b"\x1b(B"


def iso_2022_jp() -> Table:
    """A code is one character with its escape sequences. SO and SI, which other readers obey, are refused."""
    codes = [code for code in BYTES if code not in b"\x0e\x0f"]
    codes += [jis(b"(J", bytes([b])) for b in range(0x21, 0x7F)]
    codes += [jis(escape, code) for escape in (b"$@", b"$B") for code in area(0xA1A1, 0xFEFE, HIGH)]
    return {**from_iconv("ISO-2022-JP", codes), b"\x1b": ("\x1b", True)}  # iconv waits for what follows ESC


def cp50221() -> Table:
    """Code page 932 without its user-defined and IBM rows, laid out as JIS."""
    table = {code: entry for code, entry in iso_2022_jp().items() if not code.startswith(b"\x1b$")}
    table.update({jis(b"(I", bytes([b])): (bytes([b]).decode("cp932"), True) for b in range(0xA1, 0xE0)})
    decode, written = iconv("CP932", "UTF-8"), set()
    for code in area(0xA1A1, 0xFEFE, HIGH):
        lead, trail = divmod((code[0] - 0xA1) * 94 + code[1] - 0xA1, 188)
        text = decode(bytes([lead + (0x81 if lead < 0x1F else 0xC1), trail + (0x40 if trail < 0x3F else 0x41)]))
        if text:
            table[jis(b"$@", code)] = (text.decode(), False)
            table[jis(b"$B", code)] = (text.decode(), text not in written)
            written.add(text)
    return table


def tables() -> Iterator[tuple[str, Table]]:
    yield "cp932", with_controls(from_iconv("CP932", BYTES + PAIRS), [0x80])
    yield from (("cp936", cp936()), ("cp949", cp949()), ("cp950", cp950()))
    yield "eucjp-ms", from_iconv("EUC-JP-MS", BYTES + PAIRS + TRIPLES)
    yield from (("iso-2022-jp", iso_2022_jp()), ("cp50221", cp50221()))
    for page in 874, *range(1250, 1259):
        additions: dict[int, Table] = {1255: {b"\xca": ("\u05ba", True)}, 1258: toned_letters()}
        yield f"cp{page}", {**with_controls(from_python(f"cp{page}")), **additions.get(page, {})}
    for name in "ascii", "koi8-r", "macintosh", "mac-cyrillic", *(f"iso-8859-{n}" for n in range(1, 17) if n != 12):
        yield name, from_python(name)
    for page in 437, 720, 737, 775, 850, 852, 855, 857, 858, 860, 861, 862, 863, 865, 866, 869:
        yield f"cp{page}", from_python(f"cp{page}")
    for number in "037", 273, 277, 278, 280, 284, 285, 297, 500, 871, 1047, *range(1140, 1150):
        yield f"cp{number}", ebcdic(f"IBM{number}")


def listing(table: Table) -> str:
    rows = sorted(table.items(), key=lambda row: (len(row[0]), row[0]))
    return "".join(f"{code.hex().upper()}\t{ord(text):04X}" + ("\n" if written else "\tdecode-only\n") for code, (text, written) in rows)


if __name__ == "__main__":
    for name, table in tables():
        if len(sys.argv) == 1:
            print(name, hashlib.sha256(listing(table).encode()).hexdigest()[:16])
        elif name in sys.argv:
            print(listing(table), end="")
