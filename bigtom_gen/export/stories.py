"""The BigToM authors' layout: NAME/stories.csv for each condition, with story; question; right answer; wrong answer."""

import csv
import io

from bigtom_gen.core.errors import InputError
from bigtom_gen.core.grouping import grouped
from bigtom_gen.core.text import is_formula
from bigtom_gen.export.contents import Contents, Files, of_kinds, plain_name


def story_files(contents: Contents) -> Files:
    files: Files = {}
    for _, items in contents.suites:
        for condition, own in grouped(of_kinds(items, "choice"), lambda item: item.condition).items():
            text = io.StringIO()
            for item in own:
                wrong = (option for index, option in enumerate(item.options) if index != item.answer)
                story = " ".join(filter(None, (item.rules, item.story)))
                cells = (story, item.question, item.worded(item.answer), *wrong)
                # A space keeps a spreadsheet from computing the cell, and changes nothing for a model.
                csv.writer(text, delimiter=";", lineterminator="\n").writerow(
                    f" {cell}" if is_formula(cell) else cell for cell in cells
                )
            if (name := f"{plain_name('condition', condition)}/stories.csv") in files:
                raise InputError(f"two suites have a condition {condition!r}. Export each to a folder of its own.")
            files[name] = text.getvalue().encode()
    if not files:
        raise InputError("no item has options and one key, which this form needs. Export --to hf.")
    return files
