"""What each module of a package imports, read from its source, whatever form the import has."""

import ast
from importlib.util import resolve_name
from pathlib import Path
from typing import NamedTuple

COMPUTED = "(a computed name)"


class Import(NamedTuple):
    """`target` is a module of the package, the dotted name of something outside it, or `COMPUTED`."""

    source: str
    target: str
    line: int
    lazy: bool  # in a function, or under TYPE_CHECKING
    attribute: str | None  # what `from target import …` takes, where that is no module


def modules_of(package: Path) -> dict[str, Path]:
    """The file of each module in a package's folder, by dotted name."""
    paths = sorted(package.rglob("*.py"))
    return {
        ".".join(path.relative_to(package.parent).with_suffix("").parts).removesuffix(".__init__"): path
        for path in paths
    }


def imports_of(*packages: Path) -> list[Import]:
    """Every import that the modules of these packages make."""
    modules = {name: path for package in packages for name, path in modules_of(package).items()}
    found = []
    for name in modules:
        reader = _Reader(name, modules)
        reader.visit(reader.tree)
        found += reader.imports
    return found


class _Reader(ast.NodeVisitor):
    def __init__(self, name, modules):
        self.name = name
        self.modules = modules
        self.package = name if modules[name].name == "__init__.py" else name.rpartition(".")[0]
        self.tree = ast.parse(modules[name].read_bytes())
        aliases = [node for node in ast.walk(self.tree) if isinstance(node, ast.alias)]
        self.real_names = {alias.asname: alias.name for alias in aliases if alias.asname}
        self.lazy = False
        self.imports = []

    def add(self, node, target, attribute=None):
        if f"{target}.{attribute}" in self.modules:
            target, attribute = f"{target}.{attribute}", None
        self.imports.append(Import(self.name, target, node.lineno, self.lazy, attribute))
        # Importing a module first runs the `__init__.py` of each package above it, unless that has begun already.
        parent = target.rpartition(".")[0]
        if parent in self.modules and not f"{self.name}.".startswith(f"{parent}."):
            self.add(node, parent)

    def visit_lazily(self, nodes):
        before, self.lazy = self.lazy, True
        for node in nodes:
            self.visit(node)
        self.lazy = before

    def visit_FunctionDef(self, node):
        self.visit_lazily(ast.iter_child_nodes(node))

    visit_AsyncFunctionDef = visit_Lambda = visit_FunctionDef

    def visit_If(self, node):
        if ast.unparse(node.test) not in ("TYPE_CHECKING", "typing.TYPE_CHECKING"):
            self.generic_visit(node)
            return
        self.visit_lazily(node.body)
        for statement in node.orelse:
            self.visit(statement)

    def visit_Import(self, node):
        for alias in node.names:
            self.add(node, alias.name)

    def visit_ImportFrom(self, node):
        module = resolve_name("." * node.level + (node.module or ""), self.package)
        for alias in node.names:
            self.add(node, module, alias.name)

    def visit_Call(self, node):
        self.generic_visit(node)
        function = getattr(node.func, "attr", None) or getattr(node.func, "id", None)
        function = self.real_names.get(function, function)
        if function == "import_module":
            given = _arguments(node, "name", "package")
            anchor = getattr(given.get("package"), "value", self.package)
            for target in self.targets(given["name"], "", anchor):
                self.add(node, target)
        elif function == "__import__":
            given = _arguments(node, "name", "globals", "locals", "fromlist", "level")
            dots = "." * getattr(given.get("level"), "value", 0)
            attributes = [getattr(item, "value", None) for item in getattr(given.get("fromlist"), "elts", [])]
            for target in self.targets(given["name"], dots, self.package):
                for attribute in attributes or [None]:
                    self.add(node, target, attribute)

    def targets(self, name, dots, anchor):
        """The modules that an expression may name. One that is computed may name any that starts as it does."""
        match name:
            case ast.Constant(value=str() as text):
                return [resolve_name(dots + text, anchor)]
            case ast.JoinedStr(values=[ast.Constant(value=start), *_]) | ast.BinOp(left=ast.Constant(value=start)):
                prefix = resolve_name(f"{dots}{start}x", anchor).removesuffix("x")
                return [module for module in self.modules if module.startswith(prefix)] or [prefix]
        return [COMPUTED]


def _arguments(call, *names):
    return dict(zip(names, call.args, strict=False)) | {keyword.arg: keyword.value for keyword in call.keywords}
