"""Calculate a workbook with IronCalc, and print the cells that standard input asks for. This is a script.

It has a process of its own because one formula can take any amount of time, memory or stack.
"""

import json
import sys
from contextlib import suppress

import ironcalc

MOST_BYTES = 4_000_000_000


def main(path: str) -> None:
    with suppress(ImportError, ValueError, OSError):  # Not every system has this limit.
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (MOST_BYTES, MOST_BYTES))
    model = ironcalc.load_from_xlsx(path)
    model.evaluate()
    sheets = {sheet["name"]: index for index, sheet in enumerate(model.get_worksheets_properties())}
    cells = json.load(sys.stdin)
    values = [model.get_cell_value(sheets[name], row + 1, column + 1) for name, (row, column) in cells]
    print(f"\n{json.dumps(values)}")


if __name__ == "__main__":
    main(sys.argv[1])
