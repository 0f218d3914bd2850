"""Moves the dial in Firefox and in WebKit, as the machine has them installed.

Playwright drives only its own builds of these two. Both take WebDriver commands: Firefox over its
Marionette socket, and WebKitGTK over HTTP. Screenshots are left in pytest's temporary folder.
"""

import base64
import http.client
import json
import os
import shutil
import signal
import socket
import subprocess
import time
from contextlib import ExitStack, suppress

import pytest

import mazegap
from tests.browser.hosts import free_port

pytestmark = pytest.mark.smoke

SECONDS = 120
FIREFOX_PREFERENCES = {
    "network.dns.disabled": True,  # so that it reaches nothing but the test's own host
    "network.proxy.type": 0,
}


def program(package, *names):
    found = next(filter(None, map(shutil.which, names)), None)
    if not found:
        advice = f"{names[0]} is not installed; on Debian, run: apt-get install {package}"
        pytest.fail(advice, pytrace=False)
    return found


def start(cleanup, command, **options):
    """Runs in a process group of its own, so that its children end with it."""
    process = subprocess.Popen(command, start_new_session=True, **options)

    def stop():
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGTERM)
        process.communicate()

    cleanup.callback(stop)
    return process


def wait_for(read, is_done=bool):
    """The first reading that is done, or the last one when time is up."""
    deadline = time.monotonic() + SECONDS
    while not is_done(value := read()) and time.monotonic() < deadline:
        time.sleep(0.2)
    return value


def connect(port):
    def attempt():
        with suppress(ConnectionError):
            return socket.create_connection(("127.0.0.1", port), SECONDS)

    return wait_for(attempt) or pytest.fail("The browser did not start.", pytrace=False)


class Firefox:
    def __init__(self, cleanup, profile):
        binary, port = program("firefox-esr", "firefox-esr", "firefox"), free_port()
        preferences = FIREFOX_PREFERENCES | {"marionette.port": port}
        lines = [f'user_pref("{key}", {json.dumps(value)});' for key, value in preferences.items()]
        (profile / "user.js").write_text("\n".join(lines))
        start(cleanup, [binary, "--headless", "--marionette", "--no-remote", "--profile", profile])
        connection = cleanup.enter_context(connect(port))
        self.stream = cleanup.enter_context(connection.makefile("rwb"))
        self._receive()  # its greeting
        self.send("NewSession")

    def send(self, command, **parameters):
        message = json.dumps([0, 1, f"WebDriver:{command}", parameters]).encode()
        self.stream.write(b"%d:%b" % (len(message), message))
        self.stream.flush()
        _, _, error, result = self._receive()
        assert not error, error
        return result and result.get("value")

    def _receive(self):
        length = b""
        while (digit := self.stream.read(1)).isdigit():
            length += digit
        assert length, "Firefox closed the connection."
        return json.loads(self.stream.read(int(length)))


WEBDRIVER_ROUTES = {
    "SetWindowRect": ("POST", "window/rect"),
    "Navigate": ("POST", "url"),
    "ExecuteScript": ("POST", "execute/sync"),
    "PerformActions": ("POST", "actions"),
    "TakeScreenshot": ("GET", "screenshot"),
}


class WebKit:
    def __init__(self, cleanup, _profile):
        driver, self.port = program("webkit2gtk-driver", "WebKitWebDriver"), free_port()
        screen = [program("xvfb", "Xvfb"), "-displayfd", "1", "-screen", "0", "1280x1100x24"]
        display = start(cleanup, screen, stdout=subprocess.PIPE, text=True).stdout.readline()
        environment = os.environ | {"DISPLAY": f":{display.strip()}", "GDK_BACKEND": "x11"}
        start(cleanup, [driver, f"--port={self.port}"], env=environment)
        connect(self.port).close()
        self.session = self._request("POST", "/session", {"capabilities": {}})["sessionId"]

    def send(self, command, **parameters):
        method, route = WEBDRIVER_ROUTES[command]
        return self._request(method, f"/session/{self.session}/{route}", parameters)

    def _request(self, method, path, parameters):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=SECONDS)
        connection.request(method, path, json.dumps(parameters) if method == "POST" else None)
        response = connection.getresponse()
        value = json.load(response)["value"]
        connection.close()
        assert response.status == 200, value
        return value


@pytest.fixture(params=[Firefox, WebKit])
def other_browser(request, tmp_path_factory):
    with ExitStack() as cleanup:
        yield request.param(cleanup, tmp_path_factory.mktemp("profile"))


def test_dragging_the_dial_gives_the_numbers_that_python_gives_here(other_browser, host, tmp_path):
    send = other_browser.send

    def evaluate(expression):
        names = """
            const figure = document.getElementById("diversity-dial");
            const dial = figure.querySelector("[data-setting=n]");
        """
        return send("ExecuteScript", script=f"{names} return {expression};", args=[])

    send("SetWindowRect", width=1200, height=1000)
    send("Navigate", url=f"{host.url}index.html?seed=7")
    state = wait_for(lambda: evaluate("document.documentElement.dataset.state"), "loading".__ne__)
    assert state == "ready", evaluate("document.getElementById('runtime-words').textContent")

    evaluate("figure.querySelector('.figure').scrollIntoView()")
    box = evaluate("dial.getBoundingClientRect().toJSON()")
    middle = round(box["y"] + box["height"] / 2)
    drag = [
        {"type": "pointerMove", "x": round(box["left"]) + 12, "y": middle},
        {"type": "pointerDown", "button": 0},
        {"type": "pointerMove", "x": round(box["right"]) - 2, "y": middle, "duration": 400},
        {"type": "pointerUp", "button": 0},
    ]
    send("PerformActions", actions=[{"type": "pointer", "id": "mouse", "actions": drag}])

    solved = round(30 * mazegap.experiment("diversity-dial", seed=7, n=1024).rows[0]["unseen"])
    expected = f"With 1,024 training mazes it solves {solved} of 30 new ones."
    status = "figure.querySelector('[role=status]').textContent"
    sentence = wait_for(lambda: evaluate(status), expected.__eq__)
    (tmp_path / "dial.png").write_bytes(base64.b64decode(send("TakeScreenshot", full=False)))
    assert sentence == expected
