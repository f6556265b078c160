"""With no language model, and the local ones cached, nothing opens a connection: not Python, and no native library."""

import json
import os
import re
import shutil
import subprocess
import sys

import pytest
from conftest import ROOT

RUN_EACH = """
import json, sys
from tedder.cli import main
for sys.argv[1:] in json.loads(sys.argv[1]):
    try:
        main()
    except SystemExit as end:
        assert not end.code, sys.argv
"""


@pytest.mark.sqlite
def test_no_system_call_reaches_for_the_network(bakery, tmp_path, write):
    log = tmp_path / "calls"
    strace = ["strace", "-f", "--seccomp-bpf", "-qq", "-o", log, "-e", "trace=socket,connect,sendto,sendmsg,sendmmsg"]
    if not shutil.which("strace") or subprocess.run([*strace, "true"], capture_output=True).returncode:
        pytest.skip("It needs strace, and the right to trace a child.")
    bakery.ask("How much is the rent?")  # The models are cached now.
    commands = [
        ["add", ROOT / "examples/lease.pdf", ROOT / "examples/suppliers.xlsx"],
        ["ask", "Who repairs the roof?"],
        ["search", "notice"],
        ["memory", "add", "My locker code is 4417"],
        ["memory", "search", "locker"],
        ["eval", "run", write("suite.yaml", "- question: Who repairs the roof?\n  expected: the landlord")],
        ["doctor"],
    ]
    # Tedder must switch the telemetry off by itself.
    variables = {name: value for name, value in os.environ.items() if "TELEMETRY" not in name}
    ran = subprocess.run(
        [*strace, sys.executable, "-c", RUN_EACH, json.dumps(commands, default=str)],
        env=variables | {"TEDDER_HOME": str(tmp_path / "home")},
        capture_output=True,
        text=True,
    )
    assert ran.returncode == 0 and "landlord" in ran.stdout, ran.stderr
    assert re.findall(r".*AF_(?:INET|PACKET).*", log.read_text()) == []
