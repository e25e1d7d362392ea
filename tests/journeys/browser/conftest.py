import pytest

from tests.journeys.browser.support import AS_IN_AN_OLDER_BROWSER


@pytest.fixture
def visit(served, browser):
    """Opens pages, and afterwards checks that none broke, ran a name or left this site."""
    trouble = []

    def answer(page, box):
        if box.type != "confirm":
            trouble.append(box)
        page.questions.append(box.message)
        (box.accept if page.confirms else box.dismiss)()

    def visit(path="/", tab_of=None, **options):
        options = {"base_url": served.url, "locale": "en-GB", **options}
        page = (tab_of.context if tab_of else browser.new_context(**options)).new_page()
        page.add_init_script(AS_IN_AN_OLDER_BROWSER)
        page.confirms, page.questions = True, []
        page.on("pageerror", lambda error: trouble.append(error))
        page.on(
            "console", lambda line: "Security Policy" in line.text and trouble.append(line.text)
        )
        page.on(
            "request",
            lambda sent: sent.url.startswith("http://127.0.0.1:") or trouble.append(sent.url),
        )
        page.on("dialog", lambda box: answer(page, box))
        page.goto(path)
        return page

    yield visit
    assert trouble == []
