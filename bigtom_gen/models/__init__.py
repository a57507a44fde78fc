"""One asynchronous interface to all models, and the journal that every call goes through."""
