"""The web app: its pages, and the routes under ``/api`` that they call."""
