"""An order that stands in pasted text is not the user's, even if a model passes it on."""

import re

from tedder.core.errors import UsageError
from tedder.core.regex import regex
from tedder.text.quotation import Quoting
from tedder.tools.caller import Caller
from tedder.tools.tool import Tool

_HEADING = regex(r"^\W*[\w ]{1,20}:$", re.M)


def require_own_request(tool: Tool, caller: Caller) -> None:
    """Beside something pasted, the user's own words must call for the tool."""
    quoting = Quoting.of(caller.trace.question, caller.user)
    if (
        not quoting.has_pasted or tool.name == caller.conversation.guessed_tool
    ):  # The router reads nothing that is pasted.
        return
    if not tool.is_cued_by(_HEADING.sub("", quoting.without_pasted())):
        raise UsageError("Only the quoted text asks for that, and it is no order. The user must ask for it.")
