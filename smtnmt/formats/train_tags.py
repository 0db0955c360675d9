"""IWSLT's training text: a sentence a line, with lines of metadata before each talk."""

import re
from collections.abc import Iterable

from smtnmt.formats.protocol import CorpusFormat, InputFile

_METADATA = re.compile(r"\s*</?(url|talkid|title|description|keywords|speaker|reviewer|translator|doc|transcript)\b")


class TrainTags(CorpusFormat):
    """Files such as `train.tags.cs-en.cs`."""

    name = "train-tags"
    description = "IWSLT's training text, with lines of metadata"
    prefixes = ("train.tags.",)
    first_line = r"<url>http\S*</url>\s*$"

    def read_lines(self, file: InputFile) -> Iterable[str]:
        return (line for line in file if not _METADATA.match(line))
