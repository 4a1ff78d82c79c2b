"""What a failed call means: for its page, its site, this process, or the account."""
