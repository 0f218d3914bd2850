"""The labs: figures like the episodes, on a page of their own."""
