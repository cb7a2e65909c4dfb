import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

# Without these, Chromium calls its makers' servers at every start.
OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
]


@pytest.fixture(scope="session")
def browser():
    names = [os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome"]
    program = next(filter(None, map(shutil.which, names)), None)
    if program is None:
        pytest.exit("install Chromium (on Debian: apt-get install chromium), or set CHROMIUM", 1)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=OFFLINE)


@pytest.fixture(scope="session")
def context(browser):
    context = browser.new_context(offline=True)
    context.set_default_timeout(20_000)
    return context


@pytest.fixture
def report(cli, tmp_path, context):
    """Run a command with --report and open the page, which must then stay quiet and offline."""
    page = context.new_page()
    path = tmp_path / "report.html"
    faults = []
    page.on("console", lambda message: faults.append(message.text))
    page.on("pageerror", lambda error: faults.append(error.message))
    page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    page.on("request", lambda request: request.url == path.as_uri() or faults.append(request.url))

    def open_report(*arguments, status=0):
        cli(*arguments, "--report", path, status=status)
        page.goto(path.as_uri())
        return page

    yield open_report
    page.close()
    assert faults == []
