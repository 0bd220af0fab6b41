"""Each mould's base and wall, as STLs."""

from collections.abc import Iterator

from fab.making.file_names import mould_file
from fab.model import BuiltSet
from fab.outputs.stl import stl_bytes


def files(built: BuiltSet) -> Iterator[tuple[str, bytes]]:
    for number, mould in enumerate(built.moulds, 1):
        yield mould_file(built, number, "base"), stl_bytes(mould.base)
        yield mould_file(built, number, "wall"), stl_bytes(mould.wall)
