"""A headless browser, with what a user does on the HTML report. It is also a pytest plug-in.

The browser is Chromium, or Firefox if $SPV2MIMG_BROWSER is "firefox".
Tests import it before pytest does, so: PYTEST_DONT_REWRITE
"""

import json
import os
import re
import shutil
from urllib.parse import urlsplit

import pytest
from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.firefox.service import Service as FirefoxService

from support import ROOT, SPV2MIMG, run

FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
         "--disable-background-networking", "--disable-component-update",
         # Otherwise it ignores links after 200 in ten seconds.
         "--disable-ipc-flooding-protection",
         # Otherwise each load starts a process.
         "--disable-features=BackForwardCache,ProactivelySwapBrowsingInstance,RenderDocument",
         "--disable-site-isolation-trials"]
TIMEOUT = 60
CASES = ROOT / "tests/page"
RANKED_NAMES = "tbody a.stop"
IS_WHOLE = """[...document.querySelectorAll(arguments[0])].map(element => {
  const range = document.createRange();
  range.selectNodeContents(element.lastChild);
  const {left, right, height} = range.getBoundingClientRect();
  for (let box = element; box; box = box.parentElement) {
    const edges = box.getBoundingClientRect();
    if (left < edges.left - 1 || right > edges.right + 1) return false;
  }
  return height > 0 && height < 2 * parseFloat(getComputedStyle(element).fontSize);
})"""


def find_program(name):
    path = shutil.which(name)
    assert path, f"{name} is not on PATH: run scripts/set-up --tests"
    return path


def write_tree(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def make_page(folder, name, *arguments, status=0):
    """Runs in the folder. Gives the page's URL."""
    run(SPV2MIMG, "--emit", "html", "-o", name, *arguments, cwd=folder, status=status)
    return (folder / name).as_uri()


def section(name):
    return f'section[aria-label="{name}"]'


class Browser:
    def __init__(self, driver):
        self.driver, self.loads = driver, 0
        self.driver.set_page_load_timeout(TIMEOUT)
        self.driver.set_script_timeout(TIMEOUT)

    def open(self, url):
        """Loads the page anew, even if only the fragment differs."""
        self.loads += 1
        self.driver.get(urlsplit(url)._replace(query=str(self.loads)).geturl())

    def evaluate(self, expression, *arguments):
        """Waits for the events that are queued, such as a change of the fragment."""
        return self.driver.execute_script(
            "return new Promise(done => setTimeout(() => setTimeout(done)))"
            f".then(() => ({expression}))", *arguments)

    def texts(self, selector):
        return self.evaluate("[...document.querySelectorAll(arguments[0])].map(e => e.textContent)",
                             selector)

    def rows(self, selector, cells=":scope > *"):
        """For each element, the texts of its cells."""
        return self.evaluate("[...document.querySelectorAll(arguments[0])].map(row => "
                             "[...row.querySelectorAll(arguments[1])].map(e => e.textContent))",
                             selector, cells)

    def click(self, selector, text=""):
        """Clicks the first element that holds the text."""
        element = self.evaluate("[...document.querySelectorAll(arguments[0])].find(e => "
                                "e.textContent.includes(arguments[1]))", selector, text)
        assert element, f"no {selector} holds {text!r}: {self.texts(selector)}"
        element.click()

    def press(self, *keys):
        for key in keys:
            self.evaluate("null")
            webdriver.ActionChains(self.driver, duration=0).send_keys(key).perform()

    def line_costs(self, within=""):
        return dict(self.evaluate(
            "[...document.querySelectorAll(arguments[0])].map(cost => "
            "[+cost.parentElement.dataset.line, cost.lastChild.textContent])", f"{within} .cost"))

    def is_whole(self, selector):
        """Whether the last child of each such element is on one line, and nothing cuts it."""
        return set(self.evaluate(IS_WHOLE, selector)) == {True}


class Chromium(Browser):
    def __init__(self):
        options = webdriver.ChromeOptions()
        options.binary_location = find_program("chromium")
        # Chromium does not start as root with its sandbox.
        for flag in FLAGS + ["--no-sandbox"] * (os.geteuid() == 0):
            options.add_argument(flag)
        options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
        super().__init__(webdriver.Chrome(service=Service(find_program("chromedriver")),
                                          options=options))

    def emulate(self, width=1400, height=900, theme="light"):
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", {
            "width": width, "height": height, "deviceScaleFactor": 1, "mobile": False})
        self.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {
            "features": [{"name": "prefers-color-scheme", "value": theme}]})

    def troubles(self):
        """The console's messages, and requests for anything but a page, since the last call."""
        events = (json.loads(entry["message"])["message"]
                  for entry in self.driver.get_log("performance"))
        urls = [event["params"]["request"]["url"] for event in events
                if event["method"] == "Network.requestWillBeSent"]
        assert urls
        return [entry["message"] for entry in self.driver.get_log("browser")] + [
            url for url in urls if not re.fullmatch(r"file:.*\.html\?\d+|(data|about):.*", url)]


class Firefox(Browser):
    """Its driver has no logs, and cannot change the theme."""

    def __init__(self):
        options = webdriver.FirefoxOptions()
        options.add_argument("--headless")
        options.set_preference("dom.navigation.navigationRateLimit.count", 0)
        service = FirefoxService(find_program("geckodriver"), log_path=os.devnull)
        super().__init__(webdriver.Firefox(service=service, options=options))

    def open(self, url):
        """Straight from a page whose fragment has changed, the driver may not wait for the load."""
        self.driver.get("about:blank")
        super().open(url)

    def emulate(self, width=1400, height=900):
        self.driver.set_window_size(width, height)

    def troubles(self):
        return []


@pytest.fixture(scope="session")
def started_browser():
    started = Firefox() if os.environ.get("SPV2MIMG_BROWSER") == "firefox" else Chromium()
    yield started
    started.driver.quit()


@pytest.fixture
def browser(started_browser):
    started_browser.emulate()
    yield started_browser
    assert started_browser.troubles() == []
