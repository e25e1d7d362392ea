"""The browser client's unit tests, which Node's own runner runs."""

import re
import shutil
import subprocess
from pathlib import Path

from tests.support import need


def test_the_clients_unit_tests_pass():
    node = need(shutil.which("node"), "Node, for the browser client's unit tests")
    files = sorted(Path(__file__).parent.glob("*.test.mjs"))
    assert files
    command = [node, "--test", "--test-reporter=tap", *files]
    done = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert done.returncode == 0, done.stdout + done.stderr
    # Node counts a file that holds no test as one pass.
    assert int(re.search(r"^# pass (\d+)$", done.stdout, re.MULTILINE)[1]) > len(files)
