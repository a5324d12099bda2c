"""Headless Chromium, for the tests and the benchmark of the player."""
import json
import os
import shutil

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.action_chains import ActionChains
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
         "--disable-background-networking", "--disable-component-update",
         "--disable-dev-shm-usage"]


def find(program):
    path = shutil.which(program)
    assert path, f"{program} is missing: `make setup test` installs it"
    return path


class Browser:
    def __init__(self):
        options = webdriver.ChromeOptions()
        options.binary_location = find("chromium")
        for flag in [*FLAGS, *(["--no-sandbox"] if os.geteuid() == 0 else [])]:
            options.add_argument(flag)
        options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
        self.driver = webdriver.Chrome(service=Service(find("chromedriver")), options=options)
        self.js = self.driver.execute_script
        self.resize(1366, 768)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.driver.quit()

    def resize(self, width, height):
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", {
            "width": width, "height": height, "deviceScaleFactor": 1, "mobile": False})

    def reduce_motion(self, is_reduced):
        self.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": [
            {"name": "prefers-reduced-motion", "value": "reduce" if is_reduced else ""}]})

    def open(self, page, fragment=""):
        """Loads afresh, even if only the fragment differs from the page on show."""
        self.driver.get("about:blank")
        self.driver.get(page.resolve().as_uri() + fragment)

    def element(self, selector):
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def click(self, selector):
        self.element(selector).click()

    def actions(self):
        return ActionChains(self.driver, duration=0)

    def press(self, *keys):
        self.actions().send_keys(*keys).perform()

    def text(self, selector):
        """What a person can see there."""
        return self.element(selector).text

    def texts(self, selector):
        return self.js("return [...document.querySelectorAll(arguments[0])]"
                       ".map(element => element.textContent)", selector)

    def wait_until(self, condition):
        WebDriverWait(self.driver, 30, 0.02).until(lambda _: condition())

    def step(self):
        return int(self.js("return document.getElementById('step').value"))

    def fragment(self):
        return self.js("return location.hash")

    def messages(self):
        """All that the console has got since the last call."""
        return [entry["message"] for entry in self.driver.get_log("browser")]

    def requests(self):
        """The address of all that has been asked for since the last call."""
        events = [json.loads(entry["message"])["message"]
                  for entry in self.driver.get_log("performance")]
        return [event["params"]["request"]["url"] for event in events
                if event["method"] == "Network.requestWillBeSent"]
