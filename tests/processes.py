"""Run the command, or a few lines of Python, as a process of its own."""

import os
import subprocess
import sys
import time
from contextlib import contextmanager

COMMAND = "from basket_sql.cli import main; main()"


@contextmanager
def start(*arguments, code=COMMAND, spill=None, **options):
    environment = os.environ | {"TERM": "xterm"} | ({"TMPDIR": str(spill)} if spill else {})
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
    command = [sys.executable, "-c", code, *map(str, arguments)]
    with subprocess.Popen(command, env=environment, text=True, **streams) as process:
        try:
            yield process
        finally:
            process.kill()


def wait_for(condition, process):
    while not condition():
        assert process.poll() is None, process.communicate()
        time.sleep(0.002)
