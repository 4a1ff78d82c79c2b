"""Pure judgements about pages: which URL is which, what is content, and what fits a query."""
