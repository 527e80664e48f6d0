"""What a cell's code defines and uses, found without running it."""

import ast
import contextlib
import functools
import re
import symtable
import textwrap
import warnings
from collections.abc import Iterable, Iterator

IMPORTS = (ast.Import, ast.ImportFrom)
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
FUNCTIONS_AND_CLASSES = (*FUNCTIONS, ast.ClassDef)
DEFINITIONS = (*IMPORTS, *FUNCTIONS_AND_CLASSES)
UNPARSABLE = (SyntaxError, ValueError, RecursionError, MemoryError)
CACHED_CELLS = 4096  # more than one notebook may have


def _readings(source: str) -> Iterator[str]:
    """The cell as it stands, then as plain Python with the same line numbers."""
    yield source
    timed = re.sub(r"(?m)^([ \t]*)%time[ \t]+", r"\1", textwrap.dedent(source))
    yield re.sub(r"(?m)^([ \t]*)(?:%%?[a-zA-Z]|![^=]|[\w.]+\?+$).*$", r"\1pass", timed)


@functools.lru_cache(maxsize=256)
def statements(source: str) -> tuple[ast.stmt, ...]:
    """The cell's top-level statements; none if it does not parse."""
    for text in _readings(source):
        with contextlib.suppress(*UNPARSABLE), warnings.catch_warnings(action="ignore"):
            return tuple(ast.parse(text).body)
    return ()


def nodes(source: str) -> Iterator[ast.AST]:
    return (node for statement in statements(source) for node in ast.walk(statement))


def lines_of(node: ast.stmt | ast.expr) -> range:
    """The numbers of its lines, from 1, decorators included."""
    first = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])
    return range(first, (node.end_lineno or first) + 1)


def text_of(source: str, chosen: Iterable[ast.stmt], keep_numbers: bool = False) -> str:
    """The lines of some of the cell's statements. To keep their numbers, the rest are blanked."""
    kept = {number for node in chosen for number in lines_of(node)}
    numbered = enumerate(source.split("\n"), start=1)
    lines = [line if n in kept else "" for n, line in numbered if keep_numbers or n in kept]
    return "\n".join(lines).rstrip()


def only(source: str, kinds: tuple[type[ast.stmt], ...]) -> str:
    """The cell with all but these kinds of statement blanked."""
    chosen = [node for node in statements(source) if isinstance(node, kinds)]
    return text_of(source, chosen, keep_numbers=True)


@functools.lru_cache(maxsize=256)
def _scopes(source: str) -> list[symtable.SymbolTable]:
    """The cell's own scope, then every scope inside it."""
    scopes = []
    for text in _readings(source):
        with contextlib.suppress(*UNPARSABLE), warnings.catch_warnings(action="ignore"):
            # Some versions of Python refuse here an `await` that IPython allows.
            scopes.append(symtable.symtable(re.sub(r"\bawait\s+", "", text), "cell", "exec"))
            break
    for scope in scopes:  # the list grows as it is read
        scopes += scope.get_children()
    return scopes


@functools.lru_cache(maxsize=CACHED_CELLS)
def defined(source: str) -> frozenset[str]:
    """The global names that the cell binds. In broken code, those that it seems to mean to."""
    for scope in _scopes(source):
        symbols = scope.get_symbols()
        return frozenset(s.get_name() for s in symbols if s.is_assigned() or s.is_imported())
    found = re.findall(r"(?m)^(?:(?:def|class)[ \t]+(\w+)|(\w+)[ \t]*=)", source)
    return frozenset(function or variable for function, variable in found)


@functools.lru_cache(maxsize=CACHED_CELLS)
def read(source: str) -> frozenset[str]:
    """The global names that the cell reads, also from inside its functions."""
    symbols = (symbol for scope in _scopes(source) for symbol in scope.get_symbols())
    return frozenset(s.get_name() for s in symbols if s.is_referenced() and s.is_global())


def needed(source: str) -> frozenset[str]:
    """The global names that the cell reads but does not bind."""
    return read(source) - defined(source)


@functools.lru_cache(maxsize=CACHED_CELLS)
def imported(source: str) -> frozenset[str]:
    """The names that the cell's imports bind, at any depth."""
    return union(binds(node) for node in nodes(source) if isinstance(node, IMPORTS))


def binds(statement: ast.AST) -> set[str]:
    """The names that one statement binds."""
    if isinstance(statement, IMPORTS):
        return {alias.asname or alias.name.split(".")[0] for alias in statement.names}
    if isinstance(statement, FUNCTIONS_AND_CLASSES):
        return {statement.name}
    return _names(statement, ast.Store)


def loads(statement: ast.AST) -> set[str]:
    """The names that one statement reads, whether they are global or not."""
    return _names(statement, ast.Load)


def _names(tree: ast.AST, use: type[ast.expr_context]) -> set[str]:
    return {n.id for n in ast.walk(tree) if isinstance(n, ast.Name) and isinstance(n.ctx, use)}


def union(sets: Iterable[Iterable[str]]) -> frozenset[str]:
    return frozenset().union(*sets)


@functools.lru_cache(maxsize=256)
def essence(source: str) -> tuple[tuple[int, str], ...]:
    """Each line's depth and words. Editors change other white space freely, but depth matters."""
    lines = [line.expandtabs() for line in source.split("\n") if line.strip()]
    margins = [len(line) - len(line.lstrip()) for line in lines]
    depths = {margin: depth for depth, margin in enumerate(sorted(set(margins)))}
    return tuple((depths[margin], " ".join(line.split())) for margin, line in zip(margins, lines))


def same(one: str, other: str) -> bool:
    return one == other or essence(one) == essence(other)
