"""Attaching as VS Code does: the Debug Adapter Protocol, spoken to the editor's own port."""

import json
import socket
import subprocess
import sys
import time

import pytest

EDITOR = """
import sys
from footlight_editor import Editor
from footlight_editor.model.scripting import watchdog

watchdog.PATIENCE = 0.3
with Editor(sys.argv[1]) as editor:
    print(editor.run("play.debug", port=0), flush=True)
    input()
    editor.run("play.step")
    print(editor.document.find("Actor").transform.x, len(editor.game.errors), flush=True)
"""


class Client:
    def __init__(self, stream):
        self.stream, self.sent = stream, 0

    def send(self, command, **arguments):
        self.sent += 1
        request = {"seq": self.sent, "type": "request", "command": command, "arguments": arguments}
        body = json.dumps(request).encode()
        self.stream.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.stream.flush()

    def wait_for(self, name):
        while True:
            length = int(self.stream.readline().split()[1])
            message = json.loads(self.stream.read(length + 2))
            if name in (message.get("event"), message.get("command")):
                return message.get("body")

    def ask(self, command, **arguments):
        self.send(command, **arguments)
        return self.wait_for(command)


@pytest.mark.usefixtures("_warm_kernels")
def test_a_debugger_attaches_to_play_and_its_breakpoint_is_not_a_hang(with_actor):
    folder = with_actor("def update(self):\n    self.transform.x = 5")
    [attach] = json.loads((folder / ".vscode/launch.json").read_text())["configurations"]
    command = [sys.executable, "-c", EDITOR, str(folder)]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True) as editor:
        try:
            address = attach["connect"]["host"], int(editor.stdout.readline())
            with socket.create_connection(address, 60) as link, link.makefile("rwb") as stream:
                client = Client(stream)
                client.ask("initialize", adapterID="debugpy", pathFormat="path")
                client.send("attach", name=attach["name"], justMyCode=True)
                client.wait_for("initialized")
                source = {"path": str(folder / "assets/actor.py")}
                client.ask("setBreakpoints", source=source, breakpoints=[{"line": 5}])
                client.ask("configurationDone")
                print(file=editor.stdin, flush=True)
                thread = client.wait_for("stopped")["threadId"]
                top = client.ask("stackTrace", threadId=thread)["stackFrames"][0]
                assert (top["name"], top["line"]) == ("update", 5)
                time.sleep(0.7)
                client.ask("continue", threadId=thread)
                assert editor.stdout.readline() == "5.0 0\n"
        finally:
            editor.kill()
