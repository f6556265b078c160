"""What a posting holds for each passage."""

import numpy as np

ENTRY = np.dtype([("passage", "<u2"), ("count", "<u1"), ("length", "<u2")])
"""Part of the stored format: a passage's number in its batch, the term's count, the passage's terms."""
