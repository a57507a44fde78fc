"""Telling a user how to install what an extra has."""

import re
from importlib.metadata import requires

from bigtom_gen.core.errors import InputError


def install_command(extra: str) -> str:
    """It names the packages themselves, which works however bigtom-gen was installed."""
    listed = (line.partition(";") for line in requires("bigtom-gen") or ())
    packages = [package.strip() for package, _, marker in listed if re.search(rf"extra == .{extra}.", marker)]
    return "pip install " + " ".join(f'"{package}"' for package in packages)


def missing_extra(what: str, extra: str) -> InputError:
    return InputError(f"{what} needs the {extra!r} extra: {install_command(extra)}")
