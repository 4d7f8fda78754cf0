"""Headless Chromium, with what a user does on the HTML report."""

import json
import os
import shutil

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By

FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
         "--disable-background-networking", "--disable-component-update",
         # Otherwise it ignores links after 200 in ten seconds.
         "--disable-ipc-flooding-protection"]
TIMEOUT = 60


def find_program(name):
    path = shutil.which(name)
    assert path, f"{name} is not on PATH: run scripts/set-up --tests"
    return path


class Browser:
    def __init__(self):
        options = webdriver.ChromeOptions()
        options.binary_location = find_program("chromium")
        # Chromium does not start as root with its sandbox.
        for flag in FLAGS + ["--no-sandbox"] * (os.geteuid() == 0):
            options.add_argument(flag)
        options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
        self.driver = webdriver.Chrome(service=Service(find_program("chromedriver")),
                                       options=options)
        self.driver.set_page_load_timeout(TIMEOUT)
        self.driver.set_script_timeout(TIMEOUT)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.driver.quit()

    def emulate(self, width=1400, height=900, theme="light"):
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", {
            "width": width, "height": height, "deviceScaleFactor": 1, "mobile": False})
        self.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {
            "features": [{"name": "prefers-color-scheme", "value": theme}]})

    def open(self, url):
        """Loads the page anew, even if only the fragment differs."""
        self.driver.get("about:blank")
        self.driver.get(url)

    def evaluate(self, expression, *arguments):
        """Waits for the events that are queued, such as a change of the fragment."""
        return self.driver.execute_script(
            "return new Promise(done => requestAnimationFrame(() => setTimeout(done)))"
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
        holding = [text in each for each in self.texts(selector)]
        assert any(holding), f"no {selector} holds {text!r}: {self.texts(selector)}"
        self.driver.find_elements(By.CSS_SELECTOR, selector)[holding.index(True)].click()

    def press(self, *keys):
        for key in keys:
            self.evaluate("null")
            webdriver.ActionChains(self.driver, duration=0).send_keys(key).perform()

    def requests(self):
        """The URLs that were asked for since the last call."""
        events = (json.loads(entry["message"])["message"]
                  for entry in self.driver.get_log("performance"))
        return [event["params"]["request"]["url"] for event in events
                if event["method"] == "Network.requestWillBeSent"]

    def console(self):
        """The errors and messages since the last call."""
        return [entry["message"] for entry in self.driver.get_log("browser")]
