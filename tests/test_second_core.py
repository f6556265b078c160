import os
import subprocess
import sys

import pytest

PROGRAM = """
import os
from tedder.core.second_core import sidelined, sidelined_in_turn

parent = os.getpid()
with sidelined(os.getpid, True) as result:
    print(result() != parent)
with sidelined(os.getpid, False) as result:
    print(result() != parent)
with sidelined(lambda: "done here" if os.getpid() == parent else os._exit(1), True) as result:
    print(result())
with sidelined_in_turn([lambda: bytes(10**6), os.getpid, lambda: 1 // (os.getpid() == parent)]) as (long, who, fails):
    print(who() != parent, len(long()), fails())
"""


@pytest.mark.skipif(sys.platform != "linux" or (os.cpu_count() or 1) < 2, reason="needs Linux and two cores")
def test_work_goes_to_another_process_and_comes_back_if_that_dies():
    done = subprocess.run([sys.executable, "-c", PROGRAM], capture_output=True, text=True, check=True)
    assert done.stdout.splitlines() == ["True", "False", "done here", "True 1000000 1"]
