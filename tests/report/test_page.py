"""`report.html` in a real browser."""

import shutil
from dataclasses import replace

import pytest

from ietool.fill.corrections import Corrections
from ietool.report import page as page_module
from ietool.results import Answer

playwright = pytest.importorskip("playwright.sync_api")
QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture(scope="module")
def browser():
    if not (executable := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("there is no chromium on PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=executable, args=QUIET)


@pytest.fixture
def visit(browser, desk):
    """Runs, opens the report, and checks that it neither fails nor asks for any other file."""
    context = browser.new_context(offline=True, viewport={"width": 1400, "height": 900})
    page, faults = context.new_page(), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("request", lambda r: r.url.endswith("report.html") or faults.append(r.url))
    page.on("dialog", lambda dialog: dialog.accept())

    def visit(**attributes):
        page.goto(desk.run(**attributes).path("report.html").as_uri())
        return page

    yield visit
    context.close()
    assert faults == []


def ids(page):
    return page.locator("tbody td:first-child bdi").all_text_contents()


def cell(page, row, name):
    columns = ["id", "flight", "operator", "site", "date", "fatalities", "victims", "cost"]
    return page.locator("tbody tr").nth(row).locator("td").nth(columns.index(name))


def save(page, desk):
    with page.expect_download() as download:
        page.click("#save")
    download.value.save_as(desk.name_corrections(download.value.suggested_filename))
    return Corrections.read(desk.plan)


def test_sorting_is_by_amount_with_blanks_last(visit):
    page = visit()
    for expected in (["e1", "e2", "e3"], ["e2", "e1", "e3"]):
        page.get_by_role("button", name="Fatalities").click()
        assert ids(page) == expected


def test_filters(visit):
    page = visit()
    filters = {"ŁODZ ann": ["e1"], "fatalities > 9": ["e2"], "flight:00": ["e3"], "zebra": []}
    for query, expected in filters.items():
        page.fill("#search", query)
        assert ids(page) == expected
    page.fill("#search", "")
    page.select_option("#show", "doubtful")
    assert ids(page) == ["e1"]


def test_a_value_shows_its_sentence_rivals_and_earlier_values(visit, desk):
    desk.change("e1", fatalities=(Answer(7, 0.5),))
    desk.run()
    desk.change("e1", fatalities=(desk.answer(8, 0.9, "d2", "eight"),))
    page = visit()
    cell(page, 0, "fatalities").click()
    assert page.inner_text(".chosen blockquote") == "The death toll rose to eight."
    assert page.locator(".chosen mark, .rival mark").all_inner_texts() == ["eight", "five"]
    earlier = page.locator("#detail section", has_text="Earlier values")
    assert earlier.locator("strong").all_inner_texts() == ["5", "7"]
    assert earlier.locator("time").all_inner_texts() == ["2012-03-04"]

    cell(page, 0, "operator").click()
    assert page.inner_text(".chosen mark") == "Nordlys Air"
    assert page.get_attribute(".chosen a", "href") == "https://news.example/d1"
    cell(page, 2, "operator").click()
    assert "no document was found" in page.inner_text("#detail")


def test_markup_in_an_article_stays_text(visit, desk):
    markup = "</script><!--<b id=bold>$title $events</b>"
    desk.document("d9", f"It said {markup}.", title=markup, url="javascript:void(0)")
    desk.event(markup, markup, ["d9"], operator=[desk.answer(markup, 0.5, "d9", rules=(markup,))])
    desk.plan = replace(desk.plan, domain=markup)
    page = visit(notes=(markup,))
    cell(page, 0, "operator").click()
    assert page.inner_text("h1") == page.inner_text(".chosen mark") == ids(page)[0] == markup
    assert page.locator("#bold, a").count() == 0


def test_marks_are_saved_as_corrections_beside_the_earlier_ones(visit, desk):
    desk.name_corrections("fixes.csv", "id,slot,value\ne3,victims,Di Fox ~ Fox\ngone,site,none\n")
    page = visit()
    cell(page, 0, "fatalities").click()
    page.get_by_role("button", name="Right").click()
    page.get_by_role("button", name="Use this").click()
    cell(page, 0, "victims").click()
    page.get_by_role("button", name="Right").first.click()
    cell(page, 0, "site").click()
    page.get_by_role("button", name="There is none").click()
    cell(page, 1, "operator").click()
    page.fill("#typed", '="Sun", Inc')
    page.press("#typed", "Enter")
    visit(stamp="a later run")
    assert save(page, desk).cells == {
        "e1": {"fatalities": (("5",),), "site": ()},
        "e2": {"operator": (('="Sun", Inc',),)},
        "e3": {"victims": (("Di Fox", "Fox"),)},
        "gone": {"site": ()},
    }
    assert [answer.source for answer in desk.run()["e1"].slots["victims"]] == ["manual", "text"]


def test_a_review_by_keyboard_alone(visit, desk):
    page = visit()
    for key in ("/", *["Tab"] * 10, "Enter"):
        page.keyboard.press(key)
    assert page.inner_text("#detail h2") == "Operator"
    for key in ("w", "ArrowRight", "r", "r", "ArrowRight", "r", "ArrowRight", "ArrowDown", "e"):
        page.keyboard.press(key)
    page.keyboard.type("154\n")
    page.keyboard.press("Escape")
    assert page.is_hidden("#detail")
    assert list(save(page, desk).verdicts()) == [
        ("e1", "operator", "Nordlys Air", "wrong"),
        ("e1", "date", "2012-03-04", "right"),
        ("e2", "fatalities", "154", "right"),
    ]


def test_each_scored_slot_has_two_plots(visit, evaluation):
    page = visit(evaluation=evaluation)
    page.get_by_role("button", name="Accuracy").click()
    card = page.locator(".score", has_text="Fatalities")
    assert card.locator("dd").all_inner_texts() == ["50%", "50%", "50%", "35%"]
    assert card.get_by_role("img", name="Calibration").locator("circle").count() == 2
    assert card.get_by_role("img", name="Precision against recall").is_visible()


def test_light_and_dark(visit):
    page, paper = visit(), "getComputedStyle(document.body).backgroundColor"
    light = page.evaluate(paper)
    page.emulate_media(color_scheme="dark")
    assert page.evaluate(paper) != light
    page.click("#theme")
    assert page.evaluate(paper) == light


def test_thousands_of_events_are_paged_and_the_cap_is_announced(visit, desk, monkeypatch):
    monkeypatch.setattr(page_module, "MAX_EVENTS", 5000)
    desk.events.clear()
    for number in range(5001):
        desk.event(f"n{number:04}", "1", [], fatalities=[Answer(number, 0.5)])
    page = visit()
    assert "first 5,000 of 5,001" in page.inner_text("#notice")
    page.click("#next")
    assert (len(ids(page)), ids(page)[0]) == (100, "n0100")
    page.fill("#search", "fatalities>=4998")
    assert ids(page) == ["n4998", "n4999"]
