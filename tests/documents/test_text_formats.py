import json
import textwrap

import pytest
from documents.samples import assert_verbatim, outline, read

from tedder.documents import Lines, Paragraph

MARKDOWN = """---
title: "Hay"
---
# Making hay #

Cut it *early*,
then ted it.
## Tools
- a rake
  with teeth
- a tedder

```sh
# no heading

make hay
```

Prices
------
| Item | Price |
|:--|--:|
| a \\| b | 3 |

**5. März 2024**
Regen.
"""


def test_markdown_structure():
    document = read(MARKDOWN, "hay.md")
    assert document.title == "Hay"
    assert outline(document) == [
        ['title: "Hay"'],
        "# Making hay",
        "Cut it *early*,\nthen ted it.",
        "## Tools",
        "- a rake\n  with teeth",
        "- a tedder",
        ["# no heading", "", "make hay"],
        "## Prices",
        ([["Item", "Price"]], [["a | b", "3"]]),
        "### 5. März 2024",
        "Regen.",
    ]
    assert_verbatim(document, MARKDOWN)


@pytest.mark.parametrize("name", ["diary.txt", "diary.md"])
@pytest.mark.parametrize("gap", ["\n", "\n\n"])
@pytest.mark.parametrize("bold", ["", "**"])
@pytest.mark.parametrize(
    "date", ["2024-03-05", "5 March 2024", "Tuesday, March 5th, 2024", "Dienstag, den 5. März 2024", "05.03.2024"]
)
def test_a_date_heads_its_entry(name, gap, bold, date):
    source = gap.join([f"{bold}{date}{bold}", "It rained.", "2024-03-06", "sun"])
    assert outline(read(source, name)) == [f"# {date}", "It rained.", "# 2024-03-06", "sun"]


def test_a_date_with_no_entry_stays_text():
    assert outline(read("Signed by us.\n\n5 March 2024", "a.txt")) == ["Signed by us.", "5 March 2024"]
    wrapped = "They met again on\n5 March 2024\nand parted."
    assert outline(read(wrapped, "a.txt")) == [wrapped]


def test_titles_in_plain_text():
    source = "BOOK ONE\n\nCHAPTER I\n\nPart of it was true.\n\n=====\nGuide\n=====\n\nUse\n~~~\nRun it."
    assert outline(read(source, "a.txt")) == [
        *("# BOOK ONE", "## CHAPTER I", "Part of it was true."),
        *("# Guide", "## Use", "Run it."),
    ]


@pytest.mark.parametrize(
    ("source", "kind"),
    [
        ("Status: open\nHours spent: 3", Lines),
        ("\n".join(f"user {n} logged in from the office network and opened the report" for n in range(30)), Lines),
        ("\n".join(f"{name} bought {len(name)} bales." for name in ["Al", "Bea", "Cyril", "Dora"]), Lines),
        ("2024-01-01 10:00 started\n2024-01-01 10:01 stopped", Lines),
        (textwrap.fill("The hay lay out in long rows and dried while we slept under the elm. " * 9, 60), Paragraph),
    ],
)
def test_records_keep_their_lines_and_prose_does_not(source, kind):
    assert read(source, "a.txt").blocks == [kind(source, line=1)]


def test_only_real_line_ends_count():
    document = read("a\x0cb\u2028c\n \n\n\t\n\nd", "a.txt")
    assert [block.line for block in document.blocks] == [1, 6]


def test_code_is_split_between_definitions_only():
    source = "# Tools\nimport os\n\n\ndef f():\n    a = 1\n\n    return a\n\nx = 2\n"
    document = read(source, "tools.py")
    assert outline(document) == [["# Tools", "import os"], ["def f():", "    a = 1", "", "    return a"], ["x = 2"]]
    assert_verbatim(document, source)


def test_rotated_logs_are_lines():
    assert outline(read("# start\nready", "app.log.1")) == [["# start", "ready"]]


@pytest.mark.parametrize("indent", [None, 2])
def test_json_records_stand_under_their_keys(indent):
    staff = [{"name": "Zoë"}, {"name": "Al"}]
    source = json.dumps({"farm": {"staff": staff, "acres": 40}, "year": 2024}, indent=indent)
    document = read(source, "a.json")
    texts = ["".join(block.text.split()) for block in document.blocks]
    assert texts == ['"year":2024', "farm", '"acres":40', "staff", '{"name":"Zoë"}', '{"name":"Al"}']
    assert_verbatim(document, source.replace("\\u00eb", "ë"))


def test_large_json_records_are_titled_by_their_name():
    farms = [{"name": name, "fields": [{"id": n} for n in range(count)]} for name, count in [("Elm", 300), ("Oak", 1)]]
    headings = [block for block in outline(read(json.dumps(farms), "a.json")) if isinstance(block, str)]
    assert headings == ["# Elm", "## fields", "# Oak"]


def test_json_escapes_are_decoded_only_where_the_record_stays_valid():
    source = r'{"a": "\ud83d\ude00 \\u0041 \u0022 \u000a \ud800"}'
    assert json.loads(read(source, "a.json").blocks[0].text) == {"a": '😀 \\u0041 " \n \ufffd'}


@pytest.mark.parametrize("name", ["a.jsonl", "a.json", "export"])
def test_a_broken_record_is_a_warning(name):
    document = read('{"a": 1}\n\n{"a": \n{"a": 3}\n', name)
    assert [block.line for block in document.blocks] == [1, 3, 4]
    assert len(document.warnings) == 1
    assert "line 3" in document.warnings[0]


def test_invalid_json_is_read_as_text():
    document = read('{\n"a": oops}', "a.json")
    assert outline(document) == [["{", '"a": oops}']]
    assert "line 2" in document.warnings[0]


def test_headings_inside_an_entry_stay_under_its_date():
    source = "# Diary\n\n2024-03-05\n\n### Noon\n\nRain.\n\n2024-03-06\n\n### Noon\n\nSun."
    assert outline(read(source, "a.md"))[1::3] == ["## 2024-03-05", "## 2024-03-06"]


def test_an_option_above_its_indented_text_heads_it():
    text = "Settings\n========\n\n``retries``\n\n  How often to try again.\n\n``make all``\n\nThat builds it.\n"
    blocks = read(text, "settings.rst").blocks
    assert [(each.text, each.level) for each in blocks if not isinstance(each, Paragraph)] == [
        ("Settings", 1),
        ("retries", 2),
    ]
