"""The report in a real browser."""

import json
import os
import shutil

import pytest
import toy
from playwright.sync_api import sync_playwright

from smtnmt import evaluate

HOSTILE = "</script><img src=x onerror=document.title=1><!-- $a_{ & {{ 7 }}"


@pytest.fixture
def visit():
    """Opens a page, and afterwards requires that it logged no error and asked for no other file."""
    program = os.environ.get("SMTNMT_TEST_BROWSER") or shutil.which("chromium") or shutil.which("google-chrome")
    if not program:
        pytest.skip("no Chromium on PATH or in SMTNMT_TEST_BROWSER")
    faults, requests = [], []
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=program) as browser:
        page = browser.new_page()
        page.on("pageerror", faults.append)
        page.on("console", faults.append)
        page.on("request", requests.append)
        yield lambda path: page.goto(path.as_uri()) and page
        assert not faults and len([request for request in requests if not request.url.startswith("data:")]) == 1


def test_a_runs_report_has_every_part(trained, visit):
    page = visit(trained.out / "report.html")
    bleu = json.loads((trained.out / "results.json").read_bytes())["systems"]["pbsmt"]["scores"]["toy"]["bleu"]
    copy, pbsmt = (row.split("\t") for row in page.locator(".scores").last.locator("tr").all_inner_texts()[1:])
    assert pbsmt[:2] == ["pbsmt", f"{bleu:.2f}"] and pbsmt[3] == "baseline" and pbsmt[-1] == "9.62"
    assert copy[3] == "0.0010 ↓"
    assert page.locator(".rates").last.locator("tr").all_inner_texts()[1].startswith("copy\t100.0%")
    assert page.evaluate("[...document.images].map(image => image.naturalWidth > 0)") == [True] * 5
    assert "pbsmt: tune" in page.locator("#steps").text_content()


def test_sentences_are_marked_searched_and_sorted(tmp_path, visit):
    sources, references = map(list, zip(*toy.sentence_pairs(3000, 1), strict=True))
    sources[1], references[1], references[2500] = HOSTILE, HOSTILE, "Ala ma kota"
    systems = {f"system {number}": [*references] for number in range(9)} | {HOSTILE: [*references]}
    systems["system 8"][2500] = "Ala ma psa"
    evaluate(systems, references, source=sources, report=tmp_path / "report.html", quiet=True)
    page = visit(tmp_path / "report.html")
    rows = page.locator("#rows tr")
    assert rows.count() == 50 and rows.nth(1).inner_text().count(HOSTILE) == 4 and page.title() == "Evaluation"
    assert HOSTILE in page.locator(".scores").inner_text()
    page.click("#next")
    assert page.inner_text("#shown") == "51–100 of 3000"
    page.select_option("#order", label="B gains most")
    assert rows.first.inner_text().startswith("2501")
    assert [page.inner_text(f"#rows mark.{kind}") for kind in ("wrong", "right")] == ["psa", "kota"]
    page.fill("#search", "ONERROR")
    assert rows.count() == 1 and rows.first.inner_text().startswith("2\t")
