"""A variable's mechanism: a Jinja expression over other variables, checked because Jinja lets typos pass."""

from collections.abc import Iterator, Mapping
from functools import lru_cache

from jinja2 import StrictUndefined, TemplateError, Undefined, nodes
from jinja2.parser import Parser
from jinja2.sandbox import ImmutableSandboxedEnvironment

from bigtom_gen.core.yaml_files import Place, Value

_ENVIRONMENT = ImmutableSandboxedEnvironment(undefined=StrictUndefined)
_ENVIRONMENT.globals.clear()
_compile = lru_cache(maxsize=1024)(_ENVIRONMENT.compile_expression)
_SYNTAX = (
    *(nodes.Name, nodes.Const, nodes.List, nodes.Tuple, nodes.Dict, nodes.Pair, nodes.Getitem, nodes.Slice),
    *(nodes.Compare, nodes.Operand, nodes.And, nodes.Or, nodes.Not, nodes.CondExpr),
    *(nodes.Add, nodes.Sub, nodes.Neg, nodes.Concat, nodes.Call, nodes.Getattr),
)
_METHODS = ("count", "endswith", "find", "index", "rfind", "split", "startswith")
_MAX_VALUE = 200


class Mechanism:
    def __init__(self, source: str, place: Place) -> None:
        self._place = place
        try:
            tree = Parser(_ENVIRONMENT, source, state="variable").parse_expression()
            self._nodes = [tree, *tree.find_all(nodes.Node)]
            for node in self._nodes:
                self._check(node)
            self._compiled = _compile(source, undefined_to_none=False)
        except (TemplateError, RecursionError, SyntaxError) as error:
            raise place.error(f"the mechanism is not a valid expression: {error}.") from None
        self.inputs = list(dict.fromkeys(node.name for node in self._nodes if isinstance(node, nodes.Name)))
        self._at = lru_cache(maxsize=4096, typed=True)(self._evaluate)

    def __call__(self, world: Mapping[str, Value]) -> Value:
        return self._at(*[world[name] for name in self.inputs])

    def _evaluate(self, *values: Value) -> Value:
        inputs = dict(zip(self.inputs, values, strict=True))
        try:
            value = self._compiled(inputs)
            if isinstance(value, Undefined):
                raise ValueError("it looks up something that is not there")
        except (TemplateError, TypeError, ValueError) as error:
            raise self._place.error(f"the mechanism fails at {inputs}: {error}.") from None
        if not isinstance(value, Value) or len(str(value)) > _MAX_VALUE:
            raise self._place.error(f"at {inputs} the mechanism gives no short text, whole number, true or false.")
        return value

    def comparisons(self) -> Iterator[tuple[str, Value]]:
        """Yield each variable and constant that the expression tests for equality."""
        for node in self._nodes:
            if isinstance(node, nodes.Compare):
                for left, step in zip([node.expr, *(step.expr for step in node.ops)], node.ops, strict=False):
                    pairs = [(left, step.expr), (step.expr, left)] if step.op in ("eq", "ne") else []
                    if step.op in ("in", "notin") and isinstance(step.expr, nodes.List | nodes.Tuple):
                        pairs = [(left, member) for member in step.expr.items]
                    for name, constant in pairs:
                        if isinstance(name, nodes.Name) and isinstance(constant, nodes.Const):
                            yield name.name, constant.value

    def truth_tests(self) -> Iterator[str]:
        """Yield each variable that the expression takes as true or false."""
        for node in self._nodes:
            tested = [node.left, node.right] if isinstance(node, nodes.And | nodes.Or) else []
            tested += [node.node] if isinstance(node, nodes.Not) else []
            tested += [node.test] if isinstance(node, nodes.CondExpr) else []
            yield from (operand.name for operand in tested if isinstance(operand, nodes.Name))

    def _check(self, node: nodes.Node) -> None:
        if not isinstance(node, _SYNTAX):
            raise self._place.error(
                f"a mechanism cannot use {type(node).__name__}. It can compare, add, subtract, look up, and use "
                "and, or, not and if-else."
            )
        if isinstance(node, nodes.CondExpr) and node.expr2 is None:
            raise self._place.error("this 'if' has no 'else'. Say what the value is otherwise.")
        if isinstance(node, nodes.Call) and not isinstance(node.node, nodes.Getattr):
            raise self._place.error(f"a mechanism can call only these methods of text: {', '.join(_METHODS)}.")
        if isinstance(node, nodes.Getattr) and node.attr not in _METHODS:
            raise self._place.error(f"unknown method {node.attr!r}. Known: {', '.join(_METHODS)}.")
