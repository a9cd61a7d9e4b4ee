from typing import get_args

from engine.pictures.kinds import Part
from scripts.write_browser_types import declarations


def test_the_browser_is_checked_against_the_same_kinds_as_python():
    written = declarations()
    union = written.split("export type Part = ")[1].split(";")[0]
    assert union.split(" | ") == [kind.__name__ for kind in get_args(Part)]
    for kind in get_args(Part):
        fields = written.split(f"export interface {kind.__name__} {{\n")[1].split("}\n")[0]
        names = [line.split(":")[0].strip(" ?") for line in fields.splitlines()]
        assert names == list(kind.__annotations__)


def test_types_keep_what_is_optional_nullable_or_recursive():
    tree = declarations().split("export interface TreeNode {\n")[1].split("}\n")[0]
    for field in ("id: number | null;", "note?: string;", "children: Array<TreeNode>;"):
        assert field in tree
