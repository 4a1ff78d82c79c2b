"""A reply's body, unpacked in small pieces. aiohttp's own unpacking takes half of a gzip stream for the whole."""

import zlib
from collections.abc import AsyncIterator

import aiohttp

from nightcrawl.providers.direct.parsing.documents import Unreadable

ACCEPTED = "gzip"

_PIECE = 128 * 1024
_GZIP_OR_ZLIB = 32 + zlib.MAX_WBITS


async def pieces(response: aiohttp.ClientResponse) -> AsyncIterator[bytes]:
    """Raises `aiohttp.ClientPayloadError` for a body that is broken or cut short."""
    coding = response.headers.get("Content-Encoding", "").lower()
    if coding in ("br", "zstd"):
        raise Unreadable(f"The site compressed its reply with {coding}, which was not asked for.")
    is_packed = coding in ("gzip", "x-gzip", "deflate")
    stream = None
    while packed := await response.content.readany():
        if not is_packed:
            yield packed
        while is_packed and packed:
            if stream and stream.eof and not packed.startswith(b"\x1f"):
                return  # stray bytes after the end, and no further gzip member
            if stream is None or stream.eof:
                # Some servers send `deflate` without zlib's header, whose first byte ends in 8.
                is_bare = coding == "deflate" and packed[0] & 0x0F not in (0x08, 0x0F)
                stream = zlib.decompressobj(-zlib.MAX_WBITS if is_bare else _GZIP_OR_ZLIB)
            try:
                yield stream.decompress(packed, _PIECE)
            except zlib.error as error:
                raise aiohttp.ClientPayloadError from error
            packed = stream.unused_data if stream.eof else stream.unconsumed_tail
    if stream and not stream.eof:
        raise aiohttp.ClientPayloadError
