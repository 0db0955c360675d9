"""espeak-ng's grapheme-to-phoneme rules, through its C library."""

import ctypes
import os
import re
import threading
from functools import cache

from smtnmt.base.errors import ToolError
from smtnmt.base.extras import require
from smtnmt.text.languages import primary_language

_NO_AUDIO, _RETURN_ERRORS, _UTF8, _IPA = 1, 0x8000, 1, 2
# Stress, spaces, and the flags with which it switches language for a loan word.
_NOT_PHONES = re.compile(r"\([a-z-]+\)|[ˈˌ\s_-]")
_LOCK = threading.Lock()  # The library has one voice and one buffer.


@cache
def _library() -> ctypes.CDLL:
    require("espeakng-loader", "Transcribing to IPA", "Or give the data file `lexicons` of your own.")
    import espeakng_loader

    library = ctypes.CDLL(espeakng_loader.get_library_path())
    library.espeak_TextToPhonemes.restype = ctypes.c_char_p
    if library.espeak_Initialize(_NO_AUDIO, 0, os.fsencode(espeakng_loader.get_data_path()), _RETURN_ERRORS) <= 0:
        raise ToolError("espeak-ng cannot read its data. Install espeakng-loader again.")
    return library


def transcribe(words: list[str], language: str) -> list[str]:
    """Each word's phones, without spaces or stress. Empty if it has none."""
    with _LOCK:
        library = _library()
        voices = (language.lower().replace("_", "-"), primary_language(language))
        if all(library.espeak_SetVoiceByName(voice.encode()) for voice in voices):
            raise ToolError(
                f"espeak-ng has no voice for {language}. Give the data file a lexicon for it, in `lexicons`."
            )
        transcriptions = []
        for word in words:
            rest = ctypes.c_char_p(text := word.encode())
            clauses: list[bytes] = []
            while rest and len(clauses) < len(text):
                clauses.append(library.espeak_TextToPhonemes(ctypes.byref(rest), _UTF8, _IPA) or b"")
            transcriptions.append(_NOT_PHONES.sub("", b"".join(clauses).decode(errors="ignore")))
        return transcriptions
