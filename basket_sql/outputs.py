"""Write results to files and pipes."""

from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

if TYPE_CHECKING:
    from basket_sql.result import Result


def write_csv(result: "Result", stream: BinaryIO) -> None:
    result.df().to_csv(stream, index=False)


def write_file(result: "Result", path: Path) -> None:
    if path.suffix == ".parquet":
        result.df().to_parquet(path)
        return
    with path.open("wb") as stream:
        write_csv(result, stream)
