"""Chats that are exported as JSON, in the shapes that Slack and Telegram give them."""

from datetime import UTC, datetime
from typing import Any

_SAMPLE = 50
_NOTICES = ("channel_", "group_", "bot_add", "bot_remove", "pinned_", "unpinned_", "tombstone", "message_deleted")
_MARKUP = ("blocks", "text_entities", "user_profile", "replies")
"""These repeat the text, the sender or other messages."""


def are_messages(values: list[Any]) -> bool:
    def is_message(value: Any) -> bool:
        is_typed = isinstance(value, dict) and value.get("type") in ("message", "service") and "text" in value
        return is_typed and not {"ts", "user", "date_unixtime"}.isdisjoint(value)

    return 2 * sum(map(is_message, values[:_SAMPLE])) > len(values[:_SAMPLE])


def is_notice(value: Any) -> bool:
    """A line such as "Ana has joined the channel" is no one's message."""
    return isinstance(value, dict) and (
        value.get("type") == "service" or str(value.get("subtype")).startswith(_NOTICES)
    )


def plain(value: Any) -> Any:
    """With its time, its sender's name and its text as a reader sees them."""
    if not isinstance(value, dict):
        return value
    message = {key: each for key, each in value.items() if key not in _MARKUP}
    for key in ("reactions", "files", "attachments"):  # As tables of their own, they would pass for messages.
        if isinstance(items := value.get(key), list):
            message[key] = [
                it.get("name") or it.get("title") or it.get("emoji") for it in items if isinstance(it, dict)
            ]
    if isinstance(pieces := value.get("text"), list):
        message["text"] = "".join(str(each.get("text", "") if isinstance(each, dict) else each) for each in pieces)
    if isinstance(profile := value.get("user_profile"), dict):
        message["sender"] = profile.get("real_name") or profile.get("display_name")
    seconds = str(value.get("ts")).partition(".")[0]
    if seconds.isdecimal() and len(seconds) == 10:
        message = {"time": f"{datetime.fromtimestamp(int(seconds), UTC):%Y-%m-%d %H:%M:%S}"} | message
    return message
