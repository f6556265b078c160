"""A long PDF reads the same on two cores as on one."""

import os
import subprocess
import sys

import pytest
from pdf_samples import Page, build, prose, scan

# In a process of its own, since one with threads does not fork.
PROGRAM = """
import sys
from tedder.documents.limits import Limits
from tedder.documents.pdf import halves, ocr, read_pdf

ocr.ocr_available = lambda: False
data, read_here = sys.stdin.buffer.read(), []
halved = read_pdf(data, Limits(), lambda done, total: read_here.append(done))
halves.PAGES_WORTH_A_CORE = 1000
print(halved == read_pdf(data, Limits()), len(halved.warnings), 35 in read_here, read_here[-1])
"""


@pytest.mark.skipif(sys.platform != "linux" or (os.cpu_count() or 1) < 2, reason="needs Linux and two cores")
@pytest.mark.parametrize(("scanned", "expected"), [(None, "True 0 False"), (3, "True 1 False"), (38, "True 1 True")])
def test_the_second_half_is_read_elsewhere_unless_it_holds_a_scan(scanned, expected):
    pages = [
        Page().text(72, 40, f"Hay, part {'one' if n < 19 else 'two'}").wrap(72, 100, prose(n)).text(300, 760, str(n))
        for n in range(1, 43)
    ]
    if scanned:
        pages[scanned] = scan(pages[scanned])
    done = subprocess.run([sys.executable, "-c", PROGRAM], input=build(*pages), capture_output=True, check=True)
    assert done.stdout.decode().strip() == f"{expected} 42"
