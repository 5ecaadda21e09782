import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

TEXT = "1:1\tואהבת את יהוה אלהיך בכל [?] ובכל נפשך <ובכל> מא֯דך"


@pytest.fixture
def page(link):
    program = (
        os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
    )
    if not program:
        pytest.skip("Chromium is not on PATH; install it, or name it in CHROMIUM")
    with sync_playwright() as playwright:
        page, faults = playwright.chromium.launch(executable_path=program).new_page(), []
        page.on("pageerror", faults.append)
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("request", lambda request: link[:22] in request.url or faults.append(request.url))
        page.goto(link)
        yield page
    assert not faults


def test_a_scholar_uploads_runs_reviews_and_exports(sample, page, write):
    page.get_by_role("link", name="Upload").click()
    page.locator("[type=file]").set_input_files(write("T-S 12.123 (1r).txt", TEXT))
    page.get_by_label("Convention").select_option("djd")
    page.get_by_role("button", name="Preview").click()
    expect(page.locator("td .restored")).to_have_text("[?]")
    expect(page.locator("td .doubtful.circlet")).to_have_text("א")
    page.get_by_role("button", name="Import").click()

    page.locator(".lacuna").click()
    page.get_by_role("link", name="Run restore on this witness").click()
    page.get_by_label("encoder").fill("none")
    page.get_by_role("button", name="Start").click()
    expect(page.locator("[data-live]")).to_have_count(0, timeout=200_000)
    expect(page.locator("#state")).to_have_text("done")
    page.get_by_role("link", name="T-S 12.123").click()

    page.locator(".lacuna").click()
    expect(page.locator(".candidate").first).to_contain_text("Deut 6:5")
    page.get_by_label("A note").fill("as in Deuteronomy")
    page.get_by_role("button", name="Accept").first.click()
    expect(page.locator(".lacuna ins")).to_have_text("לבבך")

    page.locator(".tabs").get_by_role("link", name="Export").click()
    page.get_by_label("Format").select_option("txt")
    page.get_by_label("accepted").select_option("true")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    assert download.value.path().read_text() == TEXT.replace("[?]", "[לבבך]") + "\n"


def test_the_queue_is_worked_by_keyboard_and_the_synopsis_is_corrected(sample, page, rows):
    sample.run("lost", {"style_class": "mishnah"}, work="Pirkei Avot")
    page.get_by_role("link", name="Lost material").click()
    page.wait_for_url("**/lost")
    for key, then in (("j", "2 of"), ("k", "1 of"), ("a", "1 of")):
        with page.expect_navigation():
            page.keyboard.press(key)
        expect(page.locator("h2")).to_contain_text(then)
    page.keyboard.press("n")
    page.keyboard.type("a rare turn\n")
    with page.expect_navigation():
        page.keyboard.press("r")
    assert rows("SELECT verdict, note FROM reviews ORDER BY review_id") == [
        ("accepted", None),
        ("rejected", "a rare turn"),
    ]

    sample.run("variants", {"base": "Print"}, work="Mishnah")
    page.get_by_role("link", name="Collations").click()
    page.get_by_role("link", name="Synopsis").click()
    page.locator("td.orthographical a").first.click()
    page.get_by_role("button", name="lexical").click()
    expect(page.locator("td.lexical #chosen")).to_be_visible()
    page.get_by_label("It answers").select_option("none")
    page.get_by_role("button", name="Realign").click()
    expect(page.locator(".decisions li")).to_have_count(2)
    expect(page.locator("[data-live]")).to_have_count(0, timeout=200_000)
    expect(page.locator("td.plus_minus #chosen")).to_be_visible()
    page.get_by_role("button", name="Withdraw").first.click()
    expect(page.locator(".decisions li").first).to_contain_text("withdrawn by")
    expect(page.locator("td.lexical #chosen")).to_be_visible(timeout=200_000)
