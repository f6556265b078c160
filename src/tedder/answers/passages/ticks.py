"""The options that are ticked, where a span is about a row of boxes."""

import re

from tedder.answers.passages.findings import Finding, quote
from tedder.documents.runs import TICKED, UNTICKED

_BOXES = TICKED + UNTICKED


def ticked(finding: Finding) -> str | None:
    """The reader cannot see a tick, and takes any of the options."""
    label, _, options = quote(finding.hit, finding.span).rpartition(":")
    options = options.strip(" .")
    if TICKED not in options or UNTICKED not in options or (finding.value in label and finding.value not in options):
        return None
    follows = options[0] not in _BOXES and options[-1] in _BOXES
    chosen = re.findall(f"([^{_BOXES}]+){TICKED}" if follows else f"{TICKED}([^{_BOXES}]+)", options)
    return ", ".join(each.strip(" ,;\t") for each in chosen) or None
