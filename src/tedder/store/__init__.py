"""All SQL. Every query takes a Scope, or something that only a scoped query returns."""

FILE_NAME = "tedder.db"
