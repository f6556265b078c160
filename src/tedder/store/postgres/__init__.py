"""What differs on PostgreSQL. It needs the ``postgres`` extra."""
