"""A dataset's card, whose header tells `load_dataset` where each config's files are."""

from collections.abc import Mapping

from bigtom_gen.core.files import release
from bigtom_gen.core.prompts import render
from bigtom_gen.core.yaml_files import dump_yaml
from bigtom_gen.export.contents import Contents
from bigtom_gen.reports.sheets import escape_markdown


def dataset_card(contents: Contents, configs: Mapping[str, Mapping[str, tuple[str, int]]], *, has_card: bool) -> str:
    """`configs` gives the file and the number of rows of each config's train and test parts."""
    split = contents.split
    header = {
        "pretty_name": f"bigtom-gen: {split.path.resolve().name}",
        # A user's own split is theirs to license.
        **({"license": "mit"} if split.is_bundled else {}),
        "task_categories": sorted(
            {"multiple-choice" if item.options else "question-answering" for _, own in contents.suites for item in own}
        ),
        "tags": ["theory-of-mind", *([] if split.questions else ["synthetic"]), "bigtom-gen"],
        "configs": [
            {
                "config_name": config,
                "data_files": [{"split": part, "path": file} for part, (file, _) in parts.items()],
                **({"default": True} if index == 0 else {}),
            }
            for index, (config, parts) in enumerate(configs.items())
        ],
    }
    body = render(
        "card",
        text=escape_markdown,
        title=header["pretty_name"],
        contents=contents,
        manifest=split.manifest,
        configs=configs,
        abouts={suite.name: suite.about for suite, _ in contents.suites},
        canaries=sorted({str(each.provenance["canary"]) for each in split.scenarios if "canary" in each.provenance}),
        reviewed=sum(any(step.get("changes") for step in s.provenance.get("review", ())) for s in split.scenarios),
        has_card=has_card,
        release=release(),
    )
    return f"---\n{dump_yaml(header)}---\n\n{body}\n"
