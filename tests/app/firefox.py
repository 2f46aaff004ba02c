"""The system's Firefox, with a few of the methods of a Playwright page.

Playwright drives only its own build of Firefox, so this speaks Firefox's protocol, Marionette.
"""

import json
import socket
import subprocess
from contextlib import contextmanager

from app.running import until

_KEYS = {
    **{"Enter": "\ue007", "Shift": "\ue008", "Control": "\ue009", "Escape": "\ue00c"},
    **{"ArrowLeft": "\ue012", "ArrowRight": "\ue014", "ArrowDown": "\ue015"},
}
_PREFERENCES = 'user_pref("marionette.port", 0);\nuser_pref("network.dns.disabled", true);\n'


class Page:
    def __init__(self, stream):
        self._stream, self.keyboard, self.mouse = stream, self, self
        self._read()
        self._ask("NewSession")

    def goto(self, url):
        self._ask("Navigate", url=url)

    def evaluate(self, expression):
        return self._ask("ExecuteScript", script=f"return {expression}", args=[])["value"]

    def press(self, chord):
        keys = [_KEYS.get(key, key) for key in chord.split("+")]
        downs = [{"type": "keyDown", "value": key} for key in keys]
        self._act("key", *downs, *({"type": "keyUp", "value": key} for key in reversed(keys)))

    def move(self, x, y):
        self._act("pointer", {"type": "pointerMove", "x": round(x), "y": round(y)})

    def down(self):
        self._act("pointer", {"type": "pointerDown", "button": 0})

    def up(self):
        self._act("pointer", {"type": "pointerUp", "button": 0})

    def click(self, selector):
        (id,) = self._ask("FindElement", using="css selector", value=selector)["value"].values()
        self._ask("ElementClick", id=id)

    def _act(self, device, *actions):
        self._ask("PerformActions", actions=[{"type": device, "id": device, "actions": actions}])

    def _ask(self, command, **parameters):
        message = json.dumps([0, 0, f"WebDriver:{command}", parameters]).encode()
        self._stream.write(b"%d:%s" % (len(message), message))
        self._stream.flush()
        _, _, error, result = self._read()
        assert not error, error
        return result

    def _read(self):
        length = b""
        while (digit := self._stream.read(1)).isdigit():
            length += digit
        return json.loads(self._stream.read(int(length)))


@contextmanager
def firefox_page(program, profile):
    profile.mkdir()
    (profile / "user.js").write_text(_PREFERENCES)
    words = [program, "--headless", "--marionette", "--no-remote", "--profile", profile]
    with subprocess.Popen(words, stdout=subprocess.DEVNULL) as process:
        try:
            port = profile / "MarionetteActivePort"
            until(lambda: port.exists() and port.read_text())
            with socket.create_connection(("127.0.0.1", int(port.read_text())), 120) as connection:
                yield Page(connection.makefile("rwb"))
        finally:
            process.kill()
