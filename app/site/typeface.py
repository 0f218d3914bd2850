"""The headings' typeface. A page asks for it last, and has the system's serif until it comes."""

from base64 import b64encode
from concurrent.futures import Future, ThreadPoolExecutor, wait
from functools import cache

from app.site import archives, fetch

PACKAGE = "@fontsource/fraunces@5.3.0"
INTEGRITY = (
    "sha512-LEHTOBiZufQzAvnAe2rZ8ZknbDS28Q9kzwb0L+gZJEmjLGr8hhZ/"
    "5NuHXwDuHBWhVXYoiGGXmrb0H6Ko/RrHTg=="
)


@cache
def read() -> tuple[bytes, str]:
    """Its Latin letters in one weight, as WOFF2, and its licence."""
    tree = archives.read_tar(fetch.npm_package(PACKAGE, INTEGRITY))
    return tree["package/files/fraunces-latin-600-normal.woff2"], tree["package/LICENSE"].decode()


def for_server() -> str:
    """A data: address. The server needs neither npm nor a network, so without them it is empty."""
    if not (fetching := _fetching()).done() or fetching.exception():
        return ""
    return f"data:font/woff2;base64,{b64encode(fetching.result()[0]).decode()}"


@cache
def _fetching() -> Future[tuple[bytes, str]]:
    fetching = ThreadPoolExecutor(1).submit(read)
    wait([fetching], timeout=1)  # enough to read it from the cache
    return fetching
