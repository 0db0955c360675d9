"""Fetching a file over HTTP, whole or not at all."""

import hashlib
from http.client import HTTPException
from pathlib import Path
from urllib.request import Request, urlopen

from smtnmt.base.errors import CorpusError
from smtnmt.base.files import replacing
from smtnmt.base.progress import Progress, silent

_TIMEOUT_SECONDS = 60


def download(url: str, out: Path, sha256: str | None = None, progress: Progress = silent) -> None:
    digest, done = hashlib.sha256(), 0
    with replacing(out) as file:
        try:
            with urlopen(Request(url, headers={"User-Agent": "smtnmt"}), timeout=_TIMEOUT_SECONDS) as response:
                size = int(response.headers.get("Content-Length") or 0)
                while piece := response.read(1 << 18):
                    file.write(piece)
                    digest.update(piece)
                    done += len(piece)
                    progress(min(1, done / size) if size else 0, f"{done >> 20:,} MB")
        except (OSError, ValueError, HTTPException) as cause:
            raise CorpusError(f"{url} cannot be downloaded: {cause}. Check the address and the network.") from None
        if done < size:
            raise CorpusError(f"{url}: the download broke off after {done:,} of {size:,} bytes. Run again to retry.")
        if sha256 and digest.hexdigest() != sha256.lower():
            raise CorpusError(
                f"{url} has the SHA-256 {digest.hexdigest()}, not {sha256}. Check the address and `sha256`."
            )
