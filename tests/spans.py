"""Examples of protected spans, and random sentences that hold them."""

import random
import re

import toy

TAGS = [
    ("<b>", "</b>"),
    ('<a href="/vá  ho?a=1&b=2" download>', "</a>"),
    ("<span title='a > b' class=x>", "</span>"),
    ('<x:název\tv-if="ano">', "</x:název>"),
    ("<Okno onClick={() => f({a: 1})} skryté>", "</Okno>"),
    ("<0>", "</0>"),
    ("[url=http://a.cz]", "[/url]"),
]
MARKUP = ["<br/>", '<img src="a.png" alt="" />', "<!-- vá ho -->", '<?xml version="1.0"?>', "<!DOCTYPE html>", "\\n"]
PLACEHOLDERS = [
    *["%s", "%5.2f", "%(název)s", "%2$d", "%1", "%@", "%NAME%", "%{vrh}", "{}", "{0:.1f}", "{vrh}", "{ $vrh }"],
    *["{{ vrh }}", "{% if vrh %}", "{n, number, percent}", "${vrh}", "$vrh", "$(ARG1)", "#{vrh}", "<%= vrh %>"],
    *["__count__", ":hák", "%L1", "%<vrh>d", "{#if vrh}", "{# vrh #}", "\\(vrh)"],
]
QUANTITIES = [
    *["1. 1. 2020", "31.12.2021", "2024-03-05", "12/30/1899", "2024-03-05T14:30:00Z", "14:30", "20 000", "7\u00a0000"],
    *["1,234,567.5", "+420 123 456 789", "5 kg", "30 s", "310 $", "$19.99", "10–20\u202fkm/h", "−5 °C", "1 299,90 Kč"],
    *["50 %", "12MB", "3 m²", "3. 4. 21", "1.–5. 3. 2020", "5 III 2020", "€ 20", "20,- Kč", "7 l/100 km", "4 × 3 px"],
]
LITERALS = [
    *["https://vrh.cz/a_(b)?c=1#d", "www.vrh.cz", "vrh.org/stránka/c\u030caj", "localhost:8080/vrh", "10.0.0.1:22"],
    *["jan.novák+x@vrh.co.uk", "mailto:a@vrh.cz", "/usr/vrh", "~/.vrh", "../vrh/hák", "vrh/hák/okno", "vrh/hák.txt"],
    *["C:\\Program Files\\vrh.exe", "\\\\vrh\\hák", "vrh.tar.gz", "*.odt", "--vrh", "--výstup=vrh.txt", "-xzvf"],
    *["rm -rf", "git commit -m", "max_vrh", "@správce", "@jan@vrh.cz", "#vrh", "`rm  'vrh'`", "`` a`b ``"],
    *["<code>vrh hák</code>", "&nbsp;", "&#x10D;", "👩‍👩‍👧", ":-)"],
    *["<pre>vrh hák</pre>", "x.com", "vrh.c", "hák/vrh/", "src/vrh", "-Dvrh=hak", "vrh.hák()", "vrh::hák"],
]
SINGLE = MARKUP + PLACEHOLDERS + QUANTITIES + LITERALS
_TAGS = [tag for pair in TAGS for tag in pair]
_ANY = re.compile("|".join(map(re.escape, sorted(SINGLE + _TAGS, key=len, reverse=True))))


def sentences(count, seed):
    """Toy sentences with spans between their words, and some words inside nested elements."""
    generator, lines = random.Random(seed), []
    for source, _ in toy.sentence_pairs(count, seed):
        words = source[:-1].split()
        for at in generator.sample(range(len(words)), generator.randint(1, 3)):
            words[at] = f"{generator.choice(SINGLE)} {words[at]}"
        for opening, closing in generator.sample(TAGS, generator.randint(0, 2)):
            start, end = sorted(generator.sample(range(len(words) + 1), 2)) if len(words) > 1 else (0, 1)
            words[start:end] = [opening + " ".join(words[start:end]) + closing]
        lines.append(" ".join(words) + generator.choice([".", "?", ":", "...", ""]))
    return lines


def assert_kept(lines, translations):
    """Each translation has just its line's spans, byte for byte, with the tags in their order."""
    for line, translation in zip(lines, translations, strict=True):
        wanted, found = _ANY.findall(line), _ANY.findall(translation)
        assert sorted(found) == sorted(wanted), (line, translation)
        assert [span for span in found if span in _TAGS] == [span for span in wanted if span in _TAGS]
