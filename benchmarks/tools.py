"""What the benchmarks share: timing a process, a loopback server that costs little itself, and llama.cpp's."""

import asyncio
import json
import os
import socket
import subprocess
import sys
import time
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

BIGTOM = [sys.executable, "-m", "bigtom_gen"]


def measure(*command: object) -> tuple[float, float]:
    """Run a command to its end, and return its seconds and its peak memory in MB."""
    start = time.perf_counter()
    process = subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{command} failed.")
    return time.perf_counter() - start, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


@contextmanager
def server(delay: float) -> Iterator[str]:
    """Yield the URL of a process that answers every chat completion after `delay` seconds."""
    with subprocess.Popen([sys.executable, Path(__file__), str(delay)], stdout=subprocess.PIPE, text=True) as process:
        try:
            yield f"http://127.0.0.1:{int(process.stdout.readline())}/v1"
        finally:
            process.kill()


@contextmanager
def llama_server(weights: Path, *options: object) -> Iterator[str]:
    """Yield its URL once the weights are loaded."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = map(str, ["llama-server", "--model", weights, "--port", port, "--log-disable", *options])
    with subprocess.Popen(list(command), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            while not _answers(f"http://127.0.0.1:{port}/health"):
                if process.poll() is not None:
                    raise SystemExit(f"llama-server could not serve {weights}.")
                time.sleep(0.1)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            process.kill()


def _answers(url: str) -> bool:
    with suppress(OSError), urllib.request.urlopen(url):
        return True
    return False


async def _serve(delay: float) -> None:
    choice = {"index": 0, "message": {"role": "assistant", "content": "Answer: A"}, "finish_reason": "stop"}
    usage = {"prompt_tokens": 200, "completion_tokens": 4, "total_tokens": 204}
    body = json.dumps({"id": "1", "model": "m", "object": "chat.completion", "choices": [choice], "usage": usage})
    reply = f"HTTP/1.1 200 OK\r\ncontent-type: application/json\r\ncontent-length: {len(body)}\r\n\r\n{body}".encode()

    async def talk(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        try:
            while head := (await reader.readuntil(b"\r\n\r\n")).lower():
                await reader.readexactly(int(head.split(b"content-length:")[1].split(b"\r")[0]))
                await asyncio.sleep(delay)
                writer.write(reply)
        except (asyncio.IncompleteReadError, ConnectionError):
            writer.close()

    listening = await asyncio.start_server(talk, "127.0.0.1", 0, backlog=1024)
    print(listening.sockets[0].getsockname()[1], flush=True)
    await listening.serve_forever()


if __name__ == "__main__":
    asyncio.run(_serve(float(sys.argv[1])))
