"""The part that memory plays in a turn: its context, its replies, and reflection afterwards."""
