"""Generate Theory-of-Mind tests for language models, and run them."""

import lazy_loader

# The names are listed in __init__.pyi. Each loads on first use, so that `bigtom --help` pays for none of them.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
