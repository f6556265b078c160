"""Advice that names a command, a flag or a variable, each with its wording for the web app, which has none of them.

A message is often written in one place and read in another, as a stored reason or a job's result is. So messages
hold the terminal's wording, and the web app rewords them as it shows them.
"""

import re
from dataclasses import fields
from functools import cache

from tedder.core.settings import Settings

OPERATOR = "whoever runs this server"
_ON_THE_WEB: dict[str, str] = {}


def _advice(terminal: str, web: str) -> str:
    """``{}`` in the terminal's wording stands for one word, such as an id."""
    _ON_THE_WEB[terminal] = web
    return terminal


def _ask_to(deed: str) -> str:
    return f"Ask {OPERATOR} to {deed}."


# Sources and tables
ADD_FILES = _advice("Add files with `tedder add PATH`.", "Add files under Sources.")
ADD_SOME = _advice("Add some with `tedder add PATH`.", "Add some under Sources.")
ADD_INSTEAD = _advice("Add it with `tedder add` instead.", "Add it under Sources instead.")
ADD_ANYWAY = _advice("To add it anyway, unpack it and name it.", "To add it anyway, drop it alone.")
ADD_PICTURES = _advice("Name any that show text.", "Drop any that show text alone.")
ADD_SOME_PICTURES = _advice("Name those that show text,", "Drop those that show text alone,")
SEE_SOURCES = _advice("`tedder files` lists them.", "They are listed under Sources.")
SEE_FIELDS = _advice("`tedder tables` shows the fields.", "Each table's fields are shown under Sources.")
SEE_TABLES = _advice("`tedder tables` shows their sources.", "they are shown under Sources.")
SEE_LINKS = _advice("`tedder tables {}` shows those that it has.", "Its links are shown under Sources.")
CHOOSE_TABLE = _advice(
    "Name it in the question, or keep to its file with --in.", "Choose one, or name it in the question."
)
CHOOSE_FILE = _advice("(--in keeps to one)", "(choose one source to keep to it)")
RAISE_ROWS = _advice("Raise --limit for more.", "Ask for fewer.")
ALL_ROWS = _advice("Its SQL gives them all.", "The download has them all.")
RAISE_SECONDS = _advice("Narrow it, or raise --seconds.", "Narrow it.")
NO_PLACE = _advice(
    "There is no place for a file here. Ask in `tedder chat` or on Discord, or give `ask` a `save_in` folder.",
    "It is ready to download.",
)
ASK_ONE = _advice('Ask one, such as: tedder ask "When is the rent due?"', 'Ask one, such as "When is the rent due?"')
SEE_TRACE = _advice("`tedder trace` shows what it read.", "Its trace shows what it read.")
WHOSE_TRACE = _advice("Give the --user and --channel that asked.", "It may be another channel's, or have expired.")

# Memories, todos and schedules
SEE_MEMORIES = _advice("`tedder memory list` shows them all.", "all are listed under Memories.")
SEE_REMEMBERED = _advice("`tedder memory list` shows what I do.", "What I do is listed under Memories.")
WHOSE_MEMORY = _advice(
    "`tedder memory list` shows them; mind --user and --channel.", "This channel's are listed under Memories."
)
CORRECT_MEMORY = _advice("or use `tedder memory correct`.", "or correct it under Memories.")
MEMORY_ON = _advice("Leave out --no-memory, or set memory to true.", _ask_to("switch it on"))
SEE_TODOS = _advice("`tedder todo list` shows them.", "They are listed under Todos.")
MORE_TODOS = _advice("more: `tedder todo list`.", "more, under Todos.")
SEE_SCHEDULES = _advice("`tedder schedule list` shows them.", "They are listed under Jobs.")

# Evals
RESUME = _advice("Finish it with --resume.", "Run it again.")
MEND_AND_RESUME = _advice("Mend them, and --resume.", "Mend them, and run it again.")
REPEAT_BOTH = _advice("run both with --repeats 5. To fail on any, give --strict.", "ask each 5 times in both runs.")
GIVE_JUDGE = _advice("Give --judge MODEL, or set TEDDER_MODEL.", _ask_to("switch one on"))
TRY_JUDGE = _advice("A model judge may tell: give --judge MODEL.", "The check rubric may tell.")

# What only the operator can do
TRY_A_MODEL = _advice("One is built in: set model to local.", f"One is built in, and {OPERATOR} can switch it on.")
SET_MODEL = _advice("Set TEDDER_MODEL to local, or to another.", _ask_to("switch one on"))
SET_KEY = _advice("Set {} to a key for this model.", _ask_to("give it a key for this model"))
SET_KEY_OR_URL = _advice("Set {}, or set TEDDER_BASE_URL to a server of your own.", _ask_to("give it one"))
SET_PRICE = _advice(
    "Give one in dollars for a million input and output tokens: TEDDER_PRICE={}=0.15/0.60, or 0/0 if it is free.",
    _ask_to("set its price"),
)
SET_CACHE = _advice("Free space there, or set TEDDER_CACHE.", _ask_to("free some space"))
RAISE_LIMIT = _advice("Raise --max-{} for more.", _ask_to("raise it"))
RAISE_ALLOWANCE = _advice("Raise daily_{} for more.", "It starts again at midnight UTC.")
PULL_MODELS = _advice("Run `tedder models pull` when the model hub can be reached.", _ask_to("download it"))
PULL_OLLAMA = _advice("Run `ollama pull {}`, or check", f"Ask {OPERATOR} to download it, or to check")
START_OLLAMA = _advice("Start it with `ollama serve`", f"Ask {OPERATOR} to start it")
INSTALL_LOCAL = _advice('`local` extra: pip install ".[local]"', f"`local` extra. {_ask_to('install it')}")
INSTALL_EXTRA = _advice('(`pip install ".[{}]"` in the checkout)', f"(a task for {OPERATOR})")
MOUNT = _advice("Mount it, or forget them with `tedder remove FOLDER`.", _ask_to("mount it"))
SHARE_IT = _advice("To add it for the team: tedder add --share PATH", _ask_to("add it for the team"))
SHARE_ONE = _advice("To share one: tedder add --share PATH", _ask_to("share one"))
OF_PAGES = _advice("pages (--max-pages)", "pages")
CLAIM_FOLDER = _advice(
    "If the workers have the same files there, run `tedder add` for it once on each.", _ask_to("add it on each machine")
)
EMBED = _advice("`tedder embed` adds search by meaning.", f"{OPERATOR} can add search by meaning.")
OTHER_HOME = _advice("choose another TEDDER_HOME", f"ask {OPERATOR} to move it")
IMPORT_STORE = _advice("use `tedder import` for it", f"only {OPERATOR} can import it")
NEW_TOKEN = _advice("A new token from `tedder token create --user NAME` gives it back.", _ask_to("make a new token"))
CHANNEL_TOKEN = _advice("Make one with --channel.", _ask_to("make one that may"))
ADMIN_TOKEN = _advice("Use a token made with --admin.", _ask_to("do it, or to make you one"))


def for_the_web(text: str) -> str:
    for pattern, wording in _patterns():
        text = pattern.sub(wording, text)
    return text


def notice_for_the_web(text: str) -> str:
    """A note or an error. If it names a setting, it also says who can change that."""
    text, settings = for_the_web(text), {each.name for each in fields(Settings)}
    named = list(dict.fromkeys(each for each in re.findall(r"\b[a-z]+_\w+\b(?!\.\w)", text) if each in settings))
    return f"{text} Only {OPERATOR} can change {' or '.join(named)}." if named and OPERATOR not in text else text


@cache
def _patterns() -> list[tuple[re.Pattern[str], str]]:
    return [(re.compile(re.escape(each).replace(r"\{\}", r"\S+")), web) for each, web in _ON_THE_WEB.items()]
