"""Drawn tables read as line items by periods, or by other column headings."""
