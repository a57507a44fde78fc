"""Pushing an export to the Hugging Face Hub."""

from collections.abc import Sequence
from pathlib import Path

import httpx2
from huggingface_hub import CommitOperation, CommitOperationAdd, CommitOperationDelete, HfApi

from bigtom_gen.core.errors import InputError
from bigtom_gen.core.text import one_line
from bigtom_gen.export.contents import MANIFEST


def push_folder(folder: Path, files: Sequence[str], repo: str, public: bool) -> str:
    """Upload the export's own files, in place of an earlier export's. A repository's visibility is never changed."""
    hub = HfApi()
    try:
        url = hub.create_repo(repo, repo_type="dataset", private=not public, exist_ok=True)
        found = hub.dataset_info(url.repo_id)
        if not found.private and not public:
            raise InputError(f"{url.repo_id} exists and is public. Add --public to publish there, or name another.")
        there = {file.rfilename for file in found.siblings or ()}
        data = {name for name in there if name.startswith(("data/", "source/"))}
        if data and MANIFEST not in there:
            raise InputError(f"{url.repo_id} holds another dataset, which the push would replace. Name another.")
        changes: list[CommitOperation] = [CommitOperationDelete(name) for name in sorted(data.difference(files))]
        changes += (CommitOperationAdd(name, folder / name) for name in files)
        hub.create_commit(url.repo_id, changes, repo_type="dataset", commit_message="Export from bigtom-gen")
    except (OSError, ValueError, httpx2.HTTPError) as error:
        raise InputError(
            f"{folder} is written, but was not pushed to {repo}: {one_line(str(error))[:300].rstrip('.')}. "
            "Check the name and the network, and log in with `hf auth login`."
        ) from None
    return f"{url} ({'private' if found.private else 'public'})"
