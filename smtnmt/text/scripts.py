"""Transliterating the names that a translator has copied from one alphabet into a text in another.

A word is first spelt in a pivot, the Latin letters of scientific transliteration, and then in the target's way.
"""

import re
import unicodedata
from collections.abc import Callable
from functools import cache

from smtnmt.text.languages import LanguageTag, parse_code
from smtnmt.text.normalise import fold
from smtnmt.text.protected_spans import split_spans
from smtnmt.text.replace import Replacer

# Rules by script, and those of a language that differ. `^` and `$` are a word's ends.
_TO_PIVOT = {
    "Latn": "ch=x x=ks w=v qu=kv q=k ph=f th=t ck=k sh=š ß=ss ř=rž ě=je ň=nj ď=dj ť=tj ľ=lj ł=l ø=e æ=e đ=dž ć=č ñ=nj",
    "pl": "cz=č sz=š rz=ž ż=ž ś=sj ź=zj ń=nj ą=on ę=en ó=u ia=ja",
    "hu": "cs=č sz=s s=š zs=ž gy=dj ny=nj ly=j",
    "de": "sch=š tsch=č z=c ei=aj ä=e ü=ju",
    "bs hr sl": "h=x",
    "ro": "ș=š ț=c ce=če ci=či ch=k c=k j=ž",
    "ca en es fr it pt": "ch=č c=k ce=se ci=si ç=s ^y=j",
    "Cyrl": "а=a б=b в=v г=g ґ=g д=d ђ=dž ѓ=gj е=e ё=jo є=je ж=ž з=z ѕ=dz и=i і=i ї=ji й=j ј=j к=k л=l љ=lj м=m н=n "
    "њ=nj о=o п=p р=r с=s т=t ћ=č ќ=kj у=u ў=v ф=f х=x ц=c ч=č џ=dž ш=š щ=šč ъ= ы=y ь= э=e ю=ju я=ja",
    "uk": "г=h и=y",
    "be": "г=h",
    "bg": "щ=št ъ=a",
    "Grek": "α=a β=v γ=g δ=d ε=e ζ=z η=i θ=t ι=i κ=k λ=l μ=m ν=n ξ=ks ο=o π=p ρ=r σ=s ς=s τ=t υ=y φ=f χ=x ψ=ps ω=o "
    "ου=u ού=u αυ=av ευ=ev ^μπ=b ^ντ=d",
}
_FROM_PIVOT = {
    "Latn": "č=ch š=sh ž=zh x=kh j=y c=ts",
    "cs sk": "č=č š=š ž=ž x=ch j=j c=c",
    "bs hr sl sr": "č=č š=š ž=ž x=h j=j c=c y=i",
    "pl": "č=cz š=sz ž=ż x=ch j=j c=c v=w",
    "de": "č=tsch š=sch ž=sch x=ch j=j c=z v=w",
    "Cyrl": "a=а b=б c=ц č=ч d=д e=е f=ф g=г h=г i=и j=й k=к l=л m=м n=н o=о p=п r=р s=с š=ш t=т u=у v=в x=х y=ы z=з "
    "ž=ж ja=я ju=ю je=е šč=щ ^e=э y$=и nj$=нь lj$=ль",
    "uk": "i=і y=и y$=и je=є ji=ї ^e=е",
    "be": "i=і y$=ы šč=шч",
    "bg": "y=и ^e=е šč=шч nj$=н lj$=л",
    "mk sr": "h=х y=и j=ј ja=ја ju=ју je=је lj=љ nj=њ nj$=њ lj$=љ dž=џ ^e=е šč=шч",
    "Grek": "a=α b=μπ c=τσ č=τσ d=ντ e=ε f=φ g=γκ h=χ i=ι j=γι k=κ l=λ m=μ n=ν o=ο p=π r=ρ s=σ š=σ t=τ u=ου v=β x=χ "
    "y=ι z=ζ ž=ζ s$=ς š$=ς ks=ξ",
}
_LETTERS = {"Latn": "a-zA-ZÀ-ÖØ-öø-ɏ", "Cyrl": "Ѐ-ӿ", "Grek": "Ά-ώ"}
_NOT_LATIN = "ab ba be bg ce cv el kk ky mk mn os ru sr tg tt uk"
_WORD = re.compile(r"[^\W\d_]+")
_ENDS = str.maketrans("^$", "ǂǁ")  # Letters, since only plain words are respelt.


def _rules(tables: dict[str, str], script: str, language: str) -> dict[str, str]:
    own = (rules for languages, rules in tables.items() if language in languages.split())
    pairs = [rule.split("=") for rules in (tables[script], *own) for rule in rules.split()]
    return {old.translate(_ENDS): re.sub(r"[^^$]+", new, old).translate(_ENDS) for old, new in pairs}


@cache
def _reader(script: str, language: str) -> Callable[[str], str]:
    """What spells lower-case letters in the pivot, between the marks of a word's ends. Other accents are dropped."""
    rules = _rules(_TO_PIVOT, script, language)
    spelt, respell = {*"".join(rules), *"čšž"}, Replacer(rules).forward
    return lambda word: respell(["".join(c if c in spelt else fold(c) for c in f"^{word}$".translate(_ENDS))])[0]


def need_learned_spellings(source_word: str, target_word: str) -> bool:
    """Whether two words are in different scripts, between which there are no rules."""
    scripts = {unicodedata.name(word[0], "").partition(" ")[0] for word in (source_word, target_word)}
    return len(scripts) == 2 and not scripts <= {"LATIN", "CYRILLIC", "GREEK"}


def romanised(word: str) -> str:
    """A Cyrillic or Greek word in lower-case Latin letters. Any other stays as it is."""
    script = next((script for script in ("Cyrl", "Grek") if re.match(f"[{_LETTERS[script]}]", word)), None)
    return (_reader(script, "")(word.lower())[1:-1] or word) if script else word


class NameTransliterator:
    """Respells words of the source's alphabet in the target's. `between` makes one."""

    def __init__(self, source: LanguageTag, target: LanguageTag) -> None:
        self._foreign = re.compile(f"[{_LETTERS[source.script]}]+")
        self._read = _reader(source.script, source.language)
        rules = _rules(_FROM_PIVOT, target.script, "")
        own = _rules(_FROM_PIVOT, target.script, target.language)  # Serbian has some for either of its scripts.
        rules |= {old: new for old, new in own.items() if re.search(f"[{_LETTERS[target.script]}]", new)}
        self._write = Replacer(rules).forward

    def transliterate(self, line: str, is_known: Callable[[str], bool]) -> str:
        """The line with its foreign words respelt, outside protected spans.

        A word in ASCII is respelt only if it looks like a name, since acronyms and commands keep their letters.
        """

        def respelt(found: re.Match[str]) -> str:
            word = found[0]
            if (
                not self._foreign.search(word)
                or (word.isascii() and not (word.istitle() and word[1:]))
                or is_known(word)
            ):
                return word
            new = self._foreign.sub(lambda letters: self._respell(letters[0]), word)
            return new.upper() if word.isupper() and word[1:] else new.capitalize() if word[0].isupper() else new

        parts = split_spans(line)
        parts[::2] = (_WORD.sub(respelt, part) for part in parts[::2])
        return "".join(parts)

    def _respell(self, letters: str) -> str:
        return self._write([self._read(letters.lower())])[0][1:-1]


@cache
def between(source: str, target: str) -> NameTransliterator | None:
    """The transliterator of a pair of languages, if their scripts differ and have rules."""
    codes = source, target
    if all(len(code) == 2 and code not in _NOT_LATIN for code in codes):  # This spares importing Babel.
        return None
    tags = list(map(parse_code, codes))
    return NameTransliterator(*tags) if len({tag.script for tag in tags} & _LETTERS.keys()) == 2 else None
