"""Stand-ins for a model in the games."""

import random


def instance(schema, dice, root=None):
    """Anything that fits a JSON schema."""
    root = root or schema
    if "$ref" in schema:
        return instance(root["$defs"][schema["$ref"].rpartition("/")[2]], dice, root)
    if "const" in schema:
        return schema["const"]
    if "enum" in schema:
        return dice.choice(schema["enum"])
    if schema["type"] == "object":
        return {name: instance(part, dice, root) for name, part in schema["properties"].items()}
    if schema["type"] == "array":
        return [instance(schema["items"], dice, root) for _ in range(schema.get("minItems", dice.choice([0, 1, 1])))]
    return {"string": f"w{dice.getrandbits(40)}", "boolean": dice.random() < 0.5, "integer": 1}[schema["type"]]


def at_random(call):
    return instance(call.schema, random.Random(str(call.body["messages"])))


def figure(run, title, label, column, player=None):
    (measure,) = (each for each in run.measures if each.title == title)
    (row,) = (row for row in measure.rows if row.label == str(label) and player in (None, row.player))
    return row.cells[column]
