"""Arithmetic as a tool."""

import re

from tedder.core.answer import Answer
from tedder.core.errors import UsageError
from tedder.tools.caller import Caller
from tedder.tools.tool import tool


@tool(cue=r"\d ?[-+*/x×÷^%]|\b(?:calculat\w*|plus|minus|times|divided?|percent|root|squared|math\w*)\b")
def calculator(caller: Caller, expression: str) -> Answer:
    """Work out a sum exactly, such as "2350 * 12" or "12% of 80"."""
    from tedder.tools.arithmetic import calculate

    try:
        found = calculate(expression)
    except UsageError:
        if re.search(r"\d", expression):
            raise
        return caller.asks('What shall I work out? Such as "12% of 80".', "expression")
    return Answer(
        f"{found.expression} {'=' if found.is_exact else '≈'} {found.shown}", found.value, exact=found.is_exact
    )
