import pytest

from smtnmt.base.errors import CorpusError, ToolError
from smtnmt.text import espeak
from smtnmt.text.phonemes import Transcriber, read_lexicon
from smtnmt.text.pipeline import Pipeline


def test_words_are_transcribed_once_and_all_else_stays(tmp_path, monkeypatch):
    lines = ["Dobrý den , den 12 %s http://a.cz &amp; !", ""]
    Pipeline([Transcriber.learn([lines], "cs")]).save(tmp_path)
    transcriber = Pipeline.load(tmp_path)
    assert transcriber.forward(["Chata"]) == ["xata"]
    monkeypatch.setattr(espeak, "transcribe", None)
    assert transcriber.forward(lines) == ["dobriː den , den 12 %s http://a.cz &amp; !", ""]


def test_a_lexicon_takes_the_place_of_espeak(tmp_path):
    (path := tmp_path / "lexicon").write_bytes("\ufeffKot\tk ɔ t\r\nkot\tx\r\n\r\nczy\t/ˈt͡ʂɨ/\t7\r\n".encode())
    assert Transcriber(read_lexicon(path), None).forward(["kot Czy pies"]) == ["kɔt t͡ʂɨ pies"]
    path.write_text('# Polish\nkot,"k o t, k a t"\n')
    assert read_lexicon(path) == {"kot": "kot"}
    path.write_text("kot\tkot\npies\n")
    with pytest.raises(CorpusError, match="line 2"):
        read_lexicon(path)
    with pytest.raises(ToolError, match="no voice for zz"):
        espeak.transcribe(["a"], "zz")
