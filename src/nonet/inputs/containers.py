"""Whether a video file is as long as it says. Decoders just stop; frame counts are guesses."""

import io
from typing import BinaryIO

MOST_PARTS = 100_000


def is_cut_short(stream: BinaryIO) -> bool:
    """MP4, QuickTime, AVI, WebM and Matroska are each a row of parts that state their lengths."""
    size, position = stream.seek(0, io.SEEK_END), 0
    stream.seek(0)
    kind = stream.read(4)
    length_of = {b"RIFF": _riff_part, b"\x1aE\xdf\xa3": _matroska_part}.get(kind, _mp4_part)
    for _ in range(MOST_PARTS):
        stream.seek(position)
        if (length := length_of(stream.read(16))) < 5:  # unstated, or the end
            return False
        if (position := position + length) > size:
            return True
    return False


def _riff_part(head: bytes) -> int:
    length = int.from_bytes(head[4:8], "little")
    return 8 + length if head.startswith(b"RIFF") and length < 2**32 - 1 else 0


def _mp4_part(head: bytes) -> int:
    if head[4:8] not in (b"ftyp", b"moov", b"moof", b"mdat", b"free", b"wide", b"sidx", b"uuid"):
        return 0  # phones append data of their own
    length = int.from_bytes(head[:4])
    return int.from_bytes(head[8:]) if length == 1 else length


def _matroska_part(head: bytes) -> int:
    if len(head) < 12 or head[:4] not in (b"\x1aE\xdf\xa3", b"\x18S\x80g"):
        return 0
    width = 9 - head[4].bit_length()
    unknown = 2 ** (7 * width) - 1
    length = int.from_bytes(head[4 : 4 + width]) & unknown
    return 0 if length == unknown else 4 + width + length
