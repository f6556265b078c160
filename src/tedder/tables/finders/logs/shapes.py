"""What the columns before a message can look like, and the words that people use for them."""

from typing import NamedTuple

LEVELS = (
    "TRACE DEBUG INFO INFORMATION NOTICE WARN WARNING ERROR ERR SEVERE FATAL CRITICAL CRIT ALERT EMERG EMERGENCY PANIC "
    "VERBOSE FINE FINER FINEST CONFIG SUCCESS LOG DBG INF WRN FTL VRB TRC ERRO DEBU NOTE STATEMENT DETAIL HINT"
).split()
_LOUD = "|".join(LEVELS)
_METHOD = "GET|POST|PUT|DELETE|HEAD|OPTIONS|PATCH|CONNECT|TRACE|PROPFIND"
_OCTET = r"(?:25[0-5]|2[0-4]\d|[01]?\d?\d)"
IPV4 = rf"{_OCTET}\.{_OCTET}\.{_OCTET}\.{_OCTET}"
IPV6 = r"(?:(?:[0-9a-f]{1,4}:){7}|(?:[0-9a-f]{1,4}(?::[0-9a-f]{1,4}){0,5})?::(?:[0-9a-f]{1,4}:){0,5})[0-9a-f]{1,4}"
_END = r"(?![^\s|,;:])"
_QUOTED = r'"((?>[^"\\]++|\\.)*+)"'

UNUSED = "unused"
"""The name of a column that only repeats another."""
GAP = r"\s*+(?>(?:[|,;:]|[-–—]++(?!\S))\s*+)*+"
"""What parts two columns. A lone dash is a separator or an empty column, and says nothing either way."""

CUES = {
    "level": ("severity", "log level", "priority"),
    "host": ("hostname", "machine", "server", "node"),
    "process": ("program", "service", "daemon", "application"),
    "pid": ("process id",),
    "thread": ("tid", "thread id"),
    "component": ("logger", "module", "class", "source", "tag", "service"),
    "sender": ("author", "speaker", "person", "user", "who", "from", "by", "sent", "wrote", "source"),
    "user": ("username", "account", "login"),
    "ip address": ("ip", "address", "client"),
    "method": ("http method", "verb"),
    "path": ("url", "page", "endpoint", "uri", "resource"),
    "status": ("status code", "http status", "response code", "code"),
    "bytes": ("size", "response size"),
    "referrer": ("referer",),
    "user agent": ("agent", "browser"),
    "duration": ("took", "latency", "response time", "elapsed"),
    "action": ("operation", "command"),
    "event": ("message", "kind", "type", "template", "pattern"),
    "exception": ("thrown", "raised"),
    "message": ("text",),
}
DECLARED_NAMES = {
    "c-ip": "ip address",
    "s-ip": "server ip",
    "s-port": "port",
    "cs-method": "method",
    "cs-uri-stem": "path",
    "cs-uri-query": "query",
    "cs-username": "user",
    "cs(user-agent)": "user agent",
    "cs(referer)": "referrer",
    "sc-status": "status",
    "sc-bytes": "bytes",
    "time-taken": "time taken",
}


class Shape(NamedTuple):
    """One name for each group of the pattern. A name of "" is settled later, by the values."""

    names: tuple[str, ...]
    pattern: str
    is_needed: bool = True
    """Whether a line that lacks it was not read in full."""


def _level(word: str) -> str:
    """``word`` is put in parentheses as it is, so one that starts with "?i:" makes no group."""
    return rf"(?:[\[<(] *+|level=)?(?:\w++\.(?=[A-Z]{{4}})|(?<=<)\w++\.)?({word})(?: *+[\]>)]|{_END})"


KNOWN_LEVEL = _level(f"(?i:{_LOUD})")
LOUD_LEVEL = rf"(?=[\[<]|(?:\w++\.)?[A-Z]{{3}}){_level(f'?i:{_LOUD}')}"
"""A level that no word of a message would be taken for."""
LEVEL_LETTER = Shape(("level",), r"\[?([VDIWEF])(?:[\]/]|(?=[\s,]|\d{4} ))")
MODULE_AND_LEVEL = Shape(("component", "level"), rf"\[(\w*+):((?i:{_LOUD})\d?)\]")
# A custom level is taken where the known ones stand, if it is written like them.
ANY_LEVEL = {
    "bracketed": Shape(("level",), rf"(?=[\[<(]){_level('[A-Za-z]{2,12}[0-9]?')}"),
    "bare": Shape(("level",), _level(f"[A-Z]{{3,12}}|(?i:{_LOUD})")),
}
REQUEST = Shape(
    ("method", "path"), rf'(?:"?({_METHOD}) ++"?([/*h][^\s"]*+)(?: HTTP/[\d.]++)?"?(?!\S)|"(?>[^"\\]++|\\.)*+")'
)
IS_REQUEST = rf'"?(?:{_METHOD}) ++"?[/*h]'
AFTER_REQUEST = (
    Shape(("status",), r"(?:-> )?([1-5]\d\d)(?!\S)"),
    Shape(("bytes",), r"(\d++)(?!\S)", False),
    Shape(("referrer",), rf'(?="(?:-?"|\w++://)|"[^"]*+" "){_QUOTED}', False),
    Shape(("user agent",), _QUOTED, False),
    Shape(("duration",), r"(\d++\.\d++)$", False),
)
ADDRESS = Shape(("ip address",), rf"\[?(?:::ffff:)?({IPV4}|{IPV6})\]?(?::\d++)?{_END}")
PROCESS = Shape(("process", "pid"), r"([^\W\d][^\s\[\]:]*+|[/(][^\s\[\]:]++)(?:\[(\d++)\]:?|:)(?!\S)", False)
FIXED_HEADER = Shape(("host", "process", "pid", "message id"), r"(\S++) (\S++) (\S++) (\S++)(?= [-\[])")
"""What follows the stamp in a line that starts with a priority and a version, such as <34>1."""
PIDS = (
    Shape(("pid", "thread"), r"\[pid (\d++)(?::tid (\d++))?\]"),
    Shape(("pid", "thread"), r"(\d++)#(\d++):(?: \*\d++)?"),
    Shape(("pid",), r"[\[(#] *+(\d{1,7})[\])]"),
)
TAG_AND_PID = Shape(("component", "pid"), r"([^\s(][^(]{0,60}+)\( *+(\d++)\):")
THREAD_AND_CLASS = Shape(("thread", "component"), r"\[(.{1,200}?):([\w$.]++)@\d++\]")
BRACKETED = (
    Shape(("",), r"\[((?>[^\[\]]++|\[[^\[\]]*+\]){0,9}+)\](?![^\s|,;:\[])"),
    Shape(("",), r"\(([^()]{1,80}+)\)(?=[ :])"),
)
SOURCE_FILE = Shape(("component",), r"\[?([\w./-]++):\d++(?:\]|:?(?!\S))")
LABELS = (
    Shape(("",), r"([^\W\d][^\s:=]*+(?>::?[\w<>]++)*+)(?: *+:| -)(?!\S)"),
    Shape(("",), r"([A-Za-z_][\w$]*+(?>\.[A-Za-z_][\w$]*+)++)(?!\S)"),
    Shape(("",), r"([^\W\d]\S*+)(?=  |\t)"),
)
SPACED_LABEL = Shape(("",), r"([^:]{1,40}+):(?!\S)")
PACKED_LABEL = Shape(("",), r"([^\W\d][\w.$-]*+):(?!//)")
LOWER_CASE_LABEL = Shape(("",), r"([a-z][\w.-]*+)(?= [A-Z][a-z])")
SENDERS = (
    Shape(("sender",), r"<[@+ ]?([^<>\s]{1,40})>", False),
    Shape(("sender",), r"(?:~\s?|\*\*)?([^\s:*][^:=*]{0,39}+)(?:\*\*)?:(?:\*\*)?(?!\S)", False),
)
PLAIN = r"([^\s|,;]++)"
