"""A headless Chromium that takes one order a line, and answers each with a line.

open URL | eval EXPRESSION | click SELECTOR | type TEXT | enter | size WIDTH HEIGHT | scheme light|dark
shot FILE | hosts (that the page has asked for anything) | problems (that it has had since the last asking)
"""

import base64
import json
import os
import shutil
import subprocess
import sys
import tempfile
import urllib.parse

FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
         "--disable-component-update", "--disable-sync", "--no-proxy-server", "--hide-scrollbars",
         "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--remote-debugging-pipe"]


class Browser:
    def __init__(self, profile):
        program = shutil.which("chromium") or sys.exit("chromium is missing; contrib/install-deps --tests installs it")
        flags = [*FLAGS, f"--user-data-dir={profile}", *(["--no-sandbox"] if os.geteuid() == 0 else [])]
        # It takes its orders on descriptor 3, and answers on 4.
        self.child = subprocess.Popen(["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >&2', "sh", program, *flags],
                                      stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                                      env={**os.environ, "HOME": profile, "TMPDIR": profile})
        self.unread, self.last_id, self.session, self.asked, self.troubles = b"", 0, {}, set(), []
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in ("Runtime", "Log", "Network"):
            self.call(f"{domain}.enable")

    def receive(self):
        while b"\0" not in self.unread:
            self.unread += self.child.stdout.read1() or sys.exit("chromium has ended")
        message, self.unread = self.unread.split(b"\0", 1)
        return json.loads(message)

    def note(self, method=None, params=None, **unused):
        if method == "Network.requestWillBeSent":
            self.asked.add(urllib.parse.urlsplit(params["request"]["url"]).hostname)
        elif method == "Runtime.exceptionThrown":
            self.troubles.append(json.dumps(params["exceptionDetails"]))
        elif method == "Log.entryAdded" and params["entry"]["source"] != "network":
            self.troubles.append(params["entry"]["text"])

    def call(self, method, **params):
        self.last_id += 1
        self.child.stdin.write(json.dumps({"id": self.last_id, "method": method, "params": params,
                                           **self.session}).encode() + b"\0")
        self.child.stdin.flush()
        while (message := self.receive()).get("id") != self.last_id:
            self.note(**message)
        return message["result"] if "result" in message else sys.exit(f"{method}: {message}")

    def close(self):
        self.child.stdin.close()
        try:
            self.child.wait(30)
        finally:
            self.child.kill()

    def do_open(self, url):
        return self.call("Page.navigate", url=url).get("errorText")

    def do_eval(self, expression):
        answer = self.call("Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True,
                           includeCommandLineAPI=True)["result"]
        return answer.get("value", answer.get("description"))

    def do_click(self, selector):
        spot = self.do_eval(f"""(it => {{
            it.scrollIntoView({{block: 'center'}});
            const area = it.getBoundingClientRect();
            return {{x: area.x + area.width / 2, y: area.y + area.height / 2}};
        }})($({json.dumps(selector)}))""")
        if isinstance(spot, str):
            return f"nothing is {selector}"
        for kind in ("mousePressed", "mouseReleased"):
            self.call("Input.dispatchMouseEvent", type=kind, button="left", clickCount=1, **spot)

    def do_type(self, text):
        self.call("Input.insertText", text=text)

    def do_enter(self, unused):
        for kind in ("keyDown", "keyUp"):
            self.call("Input.dispatchKeyEvent", type=kind, key="Enter", windowsVirtualKeyCode=13)

    def do_size(self, size):
        width, height = map(int, size.split())
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=height, deviceScaleFactor=1, mobile=False)

    def do_scheme(self, scheme):
        self.call("Emulation.setEmulatedMedia", features=[{"name": "prefers-color-scheme", "value": scheme}])

    def do_shot(self, path):
        with open(path, "wb") as file:
            file.write(base64.b64decode(self.call("Page.captureScreenshot")["data"]))

    def do_hosts(self, unused):
        self.do_eval("0")
        return " ".join(sorted(map(str, self.asked)))

    def do_problems(self, unused):
        self.do_eval("0")
        troubles, self.troubles = self.troubles, []
        return "; ".join(troubles)


def main():
    # Not under $TMPDIR: its path must suit a socket.
    with tempfile.TemporaryDirectory(dir="/tmp", prefix="capstan-browser.", ignore_cleanup_errors=True) as profile:
        browser = Browser(profile)
        try:
            for line in sys.stdin:
                verb, _, operand = line.strip().partition(" ")
                answer = getattr(browser, f"do_{verb}")(operand)
                print(" ".join(answer.split()) if isinstance(answer, str) else "" if answer is None
                      else json.dumps(answer), flush=True)
        finally:
            browser.close()


main()
