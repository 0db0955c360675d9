"""Fetching a file over HTTP, whole or not at all."""

import hashlib
from base64 import b64encode
from http.client import HTTPException, InvalidURL
from pathlib import Path
from urllib.parse import unquote_to_bytes, urlsplit
from urllib.request import Request, urlopen

from smtnmt.base.addresses import hide_secrets, public_address
from smtnmt.base.errors import CorpusError
from smtnmt.base.files import replacing
from smtnmt.base.progress import Progress, silent

_TIMEOUT_SECONDS = 60


def download(url: str, out: Path, sha256: str | None = None, progress: Progress = silent) -> None:
    """Saves the address's content as `out`, if all of it arrives and it has any checksum given."""
    digest, done, shown = hashlib.sha256(), 0, public_address(url)
    with replacing(out) as file:
        try:
            with urlopen(_request(url), timeout=_TIMEOUT_SECONDS) as response:
                size = int(response.headers.get("Content-Length") or 0)
                while piece := response.read(1 << 18):
                    file.write(piece)
                    digest.update(piece)
                    done += len(piece)
                    progress(min(1, done / size) if size else 0, f"{done >> 20:,} MB")
        except (OSError, ValueError, HTTPException) as cause:
            # The message of a malformed address quotes a piece of it, which may be the secret.
            malformed = isinstance(cause, InvalidURL | ValueError) and not isinstance(cause, OSError)
            reason = "the address is malformed, or has characters that need %-escapes" if malformed else str(cause)
            raise CorpusError(
                f"{shown} cannot be downloaded: {hide_secrets(reason)}. Check the address and the network."
            ) from None
        if done < size:
            raise CorpusError(f"{shown}: the download broke off after {done:,} of {size:,} bytes. Run again to retry.")
        if sha256 and digest.hexdigest() != sha256.lower():
            raise CorpusError(
                f"{shown} has the SHA-256 {digest.hexdigest()}, not {sha256}. Check the address and `sha256`."
            )


def _request(url: str) -> Request:
    """A request that sends `user:password@` as basic authentication, to that host alone. urllib would not."""
    parts = urlsplit(url)
    credentials, _, host = parts.netloc.rpartition("@")
    request = Request(parts._replace(netloc=host).geturl(), headers={"User-Agent": "smtnmt"})
    if credentials:
        pair = unquote_to_bytes(f"{parts.username}:{parts.password or ''}")
        request.add_unredirected_header("Authorization", f"Basic {b64encode(pair).decode()}")
    return request
