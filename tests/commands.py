"""The command in a process of its own."""

import subprocess
import sys

PROVIDERS = ["openai", "anthropic"]


def started(line, before=""):
    code = f"{before}\nfrom bigtom_gen.cli import main\nmain()"
    return subprocess.Popen([sys.executable, "-c", code, *line.split()], stderr=subprocess.PIPE, text=True)
