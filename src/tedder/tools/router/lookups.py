"""Requests known by their form: a statement, an address, a source, a briefing or a review."""

from tedder.tools.router.phrases import as_command, first_of, has, starts, whole, without
from tedder.tools.router.route import Route, to_tool

URL = r"https?://[^\s<>\"]*[^\s<>\".,;:!?)']"
_NAME = r"[\w.\"`\[\]]+"
_COLUMN = rf"(?:\*|{_NAME}(?:\([^()]*\))?)(?: as \w+)?"
_CLAUSE = (
    r"(?:$|;|,| (?:as \w+ |\w{1,2} )?(?:where .*(?:[=<>]|\b(?:like|in|null|between)\b)|(?:\w+ )?join|group by|"
    r"order by|limit \d|union))"
)
_NOT_ENGLISH = r"(?!(?:the|my|a|an|our|one|all|any|it|me)\b)"
_STATEMENTS = (
    rf"select (?:distinct )?{_COLUMN}(?:, ?{_COLUMN})* from {_NOT_ENGLISH}{_NAME}{_CLAUSE}",
    rf"select [^?]{{0,400}}?[*(][^?]{{0,400}}? from (?:\(|{_NOT_ENGLISH}{_NAME}{_CLAUSE})",
    r"with \w+ as ?\( ?select ",
    rf"insert (?:or \w+ )?into {_NAME} ?(?:\(|values\b|select\b)",
    rf"update {_NAME} set {_NAME} ?=",
    rf"delete from {_NOT_ENGLISH}{_NAME}{_CLAUSE}",
    rf"create table (?:if not exists )?{_NAME} ?(?:\(|as select)",
    rf"drop table (?:if exists )?{_NAME} ?;?$",
    rf"alter table {_NAME} (?:add|drop|rename) ",
)
_ENDING = (
    r"(?:pdf|docx?|xlsx?|pptx?|od[tsp]|md|txt|rtf|[ct]sv|jsonl?|ya?ml|html?|xml|eml|epub|log|rst|png|jpe?g|toml|py)"
)
_FETCH = (
    r"(?:show|fetch|open|get|display|view|print|read|see|give|(?:pull|bring) up)(?: me)?(?: the)?(?: (?:full|"
    r"whole) text of)?"
)
_SOURCES = (
    rf"(?:{_FETCH} )?source (?:number |no\.? )?[#\[]?(\d+)\]?(?: in full| again)?",
    rf"{_FETCH}(?: file| document)? (?:[\"'`]([^\"'`]+\.{_ENDING})[\"'`]|(\S+\.{_ENDING}))",
    rf"(?:open|fetch)(?: the)?(?: file)? ((?:(?!(?:in|of|from|and)\b)\S+ ){{1,3}}\S+\.{_ENDING})",
)
_SINCE = (
    r"(?: (?:today|yesterday|overnight|lately|recently|(?:this|last) \w+|since (?:yesterday|\w+day|last \w+|"
    r"i .+)|while i was \w+(?: \w+)?))?"
)
_AGENDAS = (
    r"(?:draft|write|make|prepare|prep|create|build|generate|post|put together|draw up|suggest|propose)(?: me|"
    r" us| up)? "
    r"(?:(?:an?|the|our|\w+'s) )?(?:\S+ ){0,2}agenda(?: for .+)?",
    r"(?:(?:give me|i need|we need) an agenda(?: for .+)?|agenda)",
    r"what should we (?:discuss|talk about|cover) (?:at|in) (?:the next|our next|tomorrow's|today's) \S+(?: meeting)?",
)
_BRIEFINGS = (
    rf"(?:catch (?:me|us) up|brief (?:me|us)|fill me in|(?:bring|get) me up to (?:speed|date))"
    rf"(?: on (?:things|everything|what i missed|what happened|what's new))?{_SINCE}",
    rf"(?:what(?: did| have|'d|'ve) i miss(?:ed)?|what'?s new|what is new|anything new|did i miss anything){_SINCE}",
    r"what(?:'s| has)? (?:happened|changed) (?:while i was \w+|since i was (?:last )?(?:here|away))",
    r"(?:(?:give|send|write|draft|prepare|post|make)(?: me| us)? )?(?:(?:an?|my|the|today's) )?"
    rf"(?:(?:morning|daily|weekly|quick|short) )?(?:briefing|catch-?up){_SINCE}",
)
_FAULTS = r"(?:errors|mistakes|failures|faults)"
_REVIEWS = (
    rf"(?:review|check|analy[sz]e|audit|list|show(?: me)?|go (?:over|through)|look (?:at|over|through)|reflect on) "
    rf"your(?:self| (?:own |recent |latest |past )*(?:{_FAULTS}|performance|failed \w+)){_SINCE}",
    r"(?:(?:do|run|start|perform) )?(?:an? |your )?self[- ]?(?:review|check|audit|assessment)",
    r"what (?:keeps (?:on )?(?:failing|going wrong|breaking)|(?:do|did|have) you (?:keep |been )?(?:get|getting|"
    r"got) wrong|"
    rf"{_FAULTS} (?:have|did|do) you (?:keep |been )?(?:made|make|making|had)){_SINCE}",
)


def is_statement(text: str) -> bool:
    text = " ".join(text.split())
    is_likely = starts(r"(?:select|with|insert|update|delete|create|drop|alter) ", text)
    return bool(is_likely) and any(starts(pattern, text) for pattern in _STATEMENTS)


def statement_route(text: str) -> Route | None:
    lead = starts(r"\s*(?:(?:run|execute|sql)(?: this| the)?(?: sql| query)?:?\s+)?(?:```(?:sql)?|`)?", text)
    statement = text[lead.end() if lead else 0 :].strip().removesuffix("```").strip()
    statement = statement.removesuffix("`") if statement.count("`") % 2 else statement
    return to_tool("database", "an SQL statement", statement=statement) if is_statement(statement) else None


def page_route(text: str) -> Route | None:
    url = has(URL, text)
    if not url:
        return None
    address = url[0] + (")" if url[0].count("(") > url[0].count(")") else "")
    before, after = text[: url.start()].rstrip(" <"), text[url.start() + len(address) :].lstrip(">")
    reading = r"(?:read|open|fetch|get|visit|load|browse|check(?: out)?|look at|go to|(?:have|take) a look at)"
    if whole(rf"(?:{reading}(?: (?:this|the)(?: \w+)?(?: at)?)?:?)?", as_command(before)):
        question = without(r"^\W*(?:and |then )*(?:tell me (?=wh|how|if))?", after)
        return to_tool("read_page", "an address to read", url=address, question=question)
    asks = r"summar|sum up|tl;?dr|explain|according to|what(?:'?s| is| does)(?: on| at| in)?$|does$"
    if starts(asks, as_command(before)) or has(
        r"^(?:wh|how|is|does|find|tell).* (?:on|at|in|from|according to|of)$|\?$", before
    ):
        return to_tool("read_page", "a question about a page", url=address, question=f"{before} the page{after}")
    return None


def lookup_route(text: str) -> Route | None:
    command = as_command(text)
    if has(r"source|\.\w", text) and (found := first_of(_SOURCES, command)):
        return to_tool("fetch", "names a source", source=next(filter(None, found.groups())))
    if has("agenda|should we", text) and first_of(_AGENDAS, command.removeprefix("an ")):
        return to_tool("briefing", "asks for an agenda", kind="agenda")
    if has("catch|brief|fill|up to|miss|new|i was", text) and first_of(_BRIEFINGS, command):
        return to_tool("briefing", "asks what is new", kind="briefing")
    if has("you|self|keeps", text) and first_of(_REVIEWS, command):
        return to_tool("review", "asks for a self-review")
    return None
