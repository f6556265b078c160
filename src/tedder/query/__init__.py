"""Queries over tables: their tree, planner and executor."""
