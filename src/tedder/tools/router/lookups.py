"""Requests known by their form: an SQL statement, a web address or the name of a source."""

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
_FILES = r"(?:files|sources|documents)"
_ALL_SOURCES = (
    rf"(?:what|which) {_FILES} (?:do (?:you|i|we) have|are there|can you (?:see|read)|have (?:you read|i added))",
    rf"(?:list|show)(?: me)?(?: all)? (?:your|my|our) {_FILES}",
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


def source_route(text: str) -> Route | None:
    if has(_FILES, text) and first_of(_ALL_SOURCES, as_command(text)):
        return to_tool("fetch", "asks what the sources are")
    found = has(r"source|\.\w", text) and first_of(_SOURCES, as_command(text))
    return to_tool("fetch", "names a source", source=next(filter(None, found.groups()))) if found else None
