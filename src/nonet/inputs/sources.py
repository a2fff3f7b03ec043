"""What an INPUT is: a picture, a video, a stream of text, or something that cannot be opened."""

import io
import os
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from nonet.files import describe

MAX_FILE_BYTES = 1 << 30  # held in memory; a video on disk is not
MEDIA_SUFFIXES = frozenset(
    ".jpg .jpeg .jfif .png .webp .heic .heif .avif .tif .tiff .bmp .gif .pdf "  # noqa: SIM905
    ".mp4 .m4v .mov .3gp .webm .mkv .avi".split()
)
PUZZLE_SUFFIXES = frozenset({".txt", ".csv", ".sdm", ".sdk", ".sdx", ".ss", ".ipuz", ".opensudoku"})

_PICTURE = re.compile(
    rb"%PDF-|\xff\xd8|\x89PNG|GIF8[79]a|RIFF....WEBP|BM....\0\0\0\0|II[*+]\0|MM\0[*+]"
    rb"|....ftyp(avi[fs]|he[iv].|m[is]f1)",
    re.DOTALL,
)
_LINK = re.compile(r"\s*(\w+://|[\w.]+\.[a-z]+/|SCv)")
_PATH = re.compile(r"[^#\n]*([/\\].*|\.[a-zA-Z]\w{1,9})")
_VIDEO = re.compile(rb"....ftyp|\0...(moov|mdat|wide)|\x1aE\xdf\xa3|RIFF....AVI ", re.DOTALL)


@dataclass
class PictureFile:
    """A picture, or a document whose pages become pictures."""

    name: str | None
    content: bytes


@dataclass
class VideoFile:
    name: str | None
    content: bytes | Path

    def open(self) -> BinaryIO:
        return (
            self.content.open("rb") if isinstance(self.content, Path) else io.BytesIO(self.content)
        )

    def loaded(self) -> VideoFile:
        """For a worker that cannot see this disk."""
        with self.open() as stream:
            return VideoFile(self.name, _whole(stream))


@dataclass
class TextFile:
    name: str | None
    stream: BinaryIO


@dataclass
class Typed:
    """A puzzle or a link given in place of a file."""

    name: str


@dataclass
class Unopened:
    name: str | None
    cause: str


type Source = PictureFile | VideoFile | TextFile | Typed | Unopened


def from_argument(argument: str) -> Iterator[Source]:
    """An INPUT of the command line: standard input, a file, a folder, a puzzle or a link."""
    if argument == "-" and sys.stdin.closed:
        yield Unopened("-", "standard input can be read only once")
    elif argument == "-":
        yield from_stream("-", sys.stdin.buffer)
    elif os.path.lexists(argument) or not _could_be_puzzle(argument):
        yield from from_path(argument)
    else:
        yield Typed(argument)


def _could_be_puzzle(text: str) -> bool:
    """Whether to complain of a bad puzzle, should it be one, rather than of a missing file."""
    digits = sum(character in "0123456789." for character in text)
    return bool(_LINK.match(text)) or (digits >= 17 and not _PATH.fullmatch(text))


def from_path(path: str) -> Iterator[Source]:
    """A file, or the pictures and puzzle files anywhere in a folder."""
    try:
        if not os.path.isdir(path):  # noqa: PTH112 (Path would take "" for this folder)
            yield from_stream(path, open(path, "rb"), Path(path))  # noqa: PTH123, SIM115 (closed once read)
            return
        empty = True
        for found in files_in(Path(path)):
            empty = False
            yield from [found] if isinstance(found, Unopened) else from_path(str(found))
        if empty:
            yield Unopened(path, "this folder holds no pictures, PDFs, videos or puzzle files")
    except (OSError, ValueError) as error:
        yield Unopened(path, describe(error))


def files_in(folder: Path) -> Iterator[Path | Unopened]:
    for path in sorted(folder.iterdir(), key=_natural_order):
        if path.name.startswith("."):
            continue
        if path.is_dir() and not path.is_symlink():
            try:
                yield from files_in(path)
            except OSError as error:
                yield Unopened(str(path), describe(error))
        elif path.suffix.lower() in MEDIA_SUFFIXES | PUZZLE_SUFFIXES and not path.is_dir():
            yield path


def _natural_order(path: Path) -> list[str]:
    """page2 before page10."""
    return [re.sub(r"[0-9]+", lambda digits: digits[0].zfill(20), path.name.casefold()), path.name]


def from_stream(name: str | None, stream: BinaryIO, path: Path | None = None) -> Source:
    """Told by its first bytes, whatever its name."""
    buffered = stream if isinstance(stream, io.BufferedReader) else io.BufferedReader(stream)  # type: ignore[type-var]
    head = buffered.peek(16)[:16]
    if head and not _PICTURE.match(head) and not _VIDEO.match(head):
        return TextFile(name, buffered)
    with buffered:
        if not head:
            return Unopened(name, "the file is empty")
        try:
            if _PICTURE.match(head):
                return PictureFile(name, _whole(buffered))
            return VideoFile(name, path if path and path.is_file() else _whole(buffered))
        except OSError as error:
            return Unopened(name, describe(error))


def _whole(stream: BinaryIO) -> bytes:
    size = stream.seek(0, io.SEEK_END) if stream.seekable() else 0
    if size:
        stream.seek(0)
    content = b"" if size > MAX_FILE_BYTES else stream.read(size or MAX_FILE_BYTES + 1)
    if max(size, len(content)) > MAX_FILE_BYTES:
        raise OSError(f"the file is over {MAX_FILE_BYTES >> 30} GB: shrink it")
    return content
