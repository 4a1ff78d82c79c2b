"""Debian's Chromium and Firefox behind one small interface. Neither can reach past loopback, or keeps pages for Back.

Playwright drives Chromium. It drives only its own build of Firefox, so Firefox is spoken to in Marionette.
"""

import json
import os
import shutil
import socket
import subprocess
from base64 import b64decode
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import pypdfium2
from playwright.sync_api import sync_playwright

from stage import until

PROGRAMS = {
    "chromium": ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome"),
    "firefox": ("firefox-esr", "firefox"),
}
DESKTOP, PHONE = (1280, 800), (360, 740)

_A4 = {"width": 21.0, "height": 29.7}
_KEYS = {"Tab": 0xE004, "Enter": 0xE007, "Escape": 0xE00C, "End": 0xE010, "ArrowRight": 0xE014, "ArrowDown": 0xE015}
_PREFERENCES = {
    "marionette.port": 0,
    "browser.sessionhistory.max_total_viewers": 0,
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.proxy.type": 1,
    "network.proxy.http": "127.0.0.1",
    "network.proxy.ssl": "127.0.0.1",
    "network.proxy.failover_direct": False,
    "network.proxy.allow_bypass": False,
}


def find_program(name):
    return next(filter(None, map(shutil.which, PROGRAMS[name])), None)


def _address(path):
    return path if isinstance(path, str) else path.as_uri()


class Tab:
    def texts(self, selector):
        """Of the elements that are rendered, be they in sight or not."""
        return self.js(
            "return [...document.querySelectorAll(arguments[0])].filter(e => !e.closest('[hidden]'))"
            ".map(e => e.textContent.replace(/\\s+/g, ' ').trim())",
            selector,
        )

    def box(self, selector):
        return self.js("return document.querySelector(arguments[0]).getBoundingClientRect().toJSON()", selector)

    def is_in_sight(self, selector):
        """And under nothing else."""
        return self.js(
            "const e = document.querySelector(arguments[0]), box = e.getBoundingClientRect();"
            "return e.contains(document.elementFromPoint(box.x + box.width / 2, box.y + Math.min(box.height / 2, 9)))",
            selector,
        )

    def choose(self, selector, value):
        self.js(
            "const e = document.querySelector(arguments[0]); e.value = arguments[1];"
            "e.dispatchEvent(new Event('input'))",
            selector,
            value,
        )

    def printed(self, button=None):
        """The text of each page that the browser's own command prints, or the report's `button`."""
        if button:
            self.js("window.print = () => {}")  # the dialog, which a test cannot answer
            self.click(button)
        return [" ".join(each.get_textpage().get_text_range().split()) for each in pypdfium2.PdfDocument(self.pdf())]

    def settle(self):
        self.js("return (async () => { for (let n = 6; n--; ) await new Promise(requestAnimationFrame) })()")


class Chromium(Tab):
    def __init__(self, browser):
        self._browser, self.page = browser, None
        self.surprises = []

    def open(self, path, size=DESKTOP, **options):
        """The page must ask for nothing else, and raise no complaint."""
        if self.page:
            self.page.context.close()
        viewport = {"width": size[0], "height": size[1]}
        self.page = self._browser.new_context(viewport=viewport, **options).new_page()
        self.page.on("request", lambda it: it.is_navigation_request() or self._note(it.url))
        for event in ("console", "pageerror", "dialog"):
            self.page.on(event, self._note)
        self.page.goto(_address(path))
        return self

    def _note(self, happening):
        if self.page.url.startswith("file:") and "favicon" not in str(happening):
            self.surprises.append(happening)

    def js(self, body, *arguments):
        return self.page.evaluate(f"all => (function () {{ {body} }})(...all)", list(arguments))

    def click(self, selector):
        self.page.locator(selector).first.click()

    def type(self, selector, text):
        self.page.fill(selector, text)

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def url(self):
        return self.page.url

    def back(self):
        self.page.go_back()

    def pdf(self):
        return self.page.pdf(format="A4")

    def screenshot(self):
        return self.page.screenshot()


class Firefox(Tab):
    surprises = ()

    def __init__(self, connection):
        self._stream = connection.makefile("rwb")
        self._receive()
        self._send("NewSession")

    def _receive(self):
        return json.loads(self._stream.read(int(b"".join(iter(lambda: self._stream.read(1) or b":", b":")))))

    def _send(self, command, **parameters):
        message = json.dumps([0, 1, f"WebDriver:{command}", parameters]).encode()
        self._stream.write(b"%d:%s" % (len(message), message))
        self._stream.flush()
        _, _, error, result = self._receive()
        assert error is None, error["message"]
        return result.get("value") if isinstance(result, dict) else result

    def _element(self, selector):
        (handle,) = self._send("FindElement", using="css selector", value=selector).values()
        return handle

    def open(self, path, size=DESKTOP):
        self._send("Navigate", url="about:blank")
        frame = self.js("return [outerWidth - innerWidth, outerHeight - innerHeight]")
        self._send("SetWindowRect", width=size[0] + frame[0], height=size[1] + frame[1])
        self._send("Navigate", url=_address(path))
        return self

    def js(self, body, *arguments):
        return self._send("ExecuteScript", script=body, args=arguments, sandbox=None)

    def click(self, selector):
        self._send("ElementClick", id=self._element(selector))

    def type(self, selector, text):
        self.choose(selector, "")
        self._send("ElementSendKeys", id=self._element(selector), text=text)

    def press(self, *keys):
        typed = [chr(_KEYS[key]) if key in _KEYS else key for key in keys]
        strokes = [{"type": move, "value": key} for key in typed for move in ("keyDown", "keyUp")]
        self._send("PerformActions", actions=[{"type": "key", "id": "keys", "actions": strokes}])

    def url(self):
        return self._send("GetCurrentURL")

    def back(self):
        self._send("Back")

    def pdf(self):
        return b64decode(self._send("Print", page=_A4, background=True))

    def screenshot(self):
        return b64decode(self._send("TakeScreenshot", full=False, hash=False))


@contextmanager
def chromium(program):
    with sync_playwright() as playwright:
        flags = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.*", "--no-proxy-server"]
        yield Chromium(playwright.chromium.launch(executable_path=program, args=flags))


@contextmanager
def firefox(program):
    # Its proxy is a port of ours on which nothing listens. Loopback needs no proxy.
    with TemporaryDirectory() as folder, socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        ports = dict.fromkeys(("network.proxy.http_port", "network.proxy.ssl_port"), closed.getsockname()[1])
        lines = (f"user_pref({json.dumps(key)}, {json.dumps(value)});" for key, value in (_PREFERENCES | ports).items())
        Path(folder, "user.js").write_text("\n".join(lines))
        command = [program, "--headless", "--marionette", "--no-remote", "--profile", folder]
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        process = subprocess.Popen(command, env=os.environ | {"HOME": folder}, **quiet)
        try:
            announced = Path(folder, "MarionetteActivePort")
            port = until(lambda: announced.exists() and announced.read_text().strip(), 120)
            with socket.create_connection(("127.0.0.1", int(port)), timeout=300) as connection:
                yield Firefox(connection)
        finally:
            process.terminate()
            process.wait()
