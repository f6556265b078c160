"""Turn repeated text into tables, and questions into queries over them."""
