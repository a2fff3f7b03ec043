"""The pages of a picture file: one for a photo, any number for a PDF or a TIFF."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from nonet.vision.picture import Picture, PictureError

Loader = Callable[[], Picture]


def is_pdf(content: bytes) -> bool:
    return content.startswith(b"%PDF-")


@contextmanager
def opened(content: bytes) -> Iterator[Sequence[Loader]]:
    """A loader for each page."""
    if is_pdf(content):
        from nonet.inputs.pdf import pdf_pages

        with pdf_pages(content) as pages:
            yield pages
    else:
        yield Picture.pages(content)


def count_pages(content: bytes) -> int:
    with opened(content) as pages:
        return len(pages)


def load_page(content: bytes, page: int | None = None) -> Picture:
    """The picture that a record with this `page` was read from, and that its corners lie in."""
    with opened(content) as pages:
        if not 1 <= (page or 1) <= len(pages):
            raise PictureError(f"there is no page {page}: the last is {len(pages)}")
        return pages[(page or 1) - 1]()
