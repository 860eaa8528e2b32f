"""Writes the Parquet and Arrow fixtures of the data plugin, as Python's `datasets` and pyarrow save them."""

import shutil
from decimal import Decimal
from pathlib import Path

import datasets
import pyarrow as pa
import pyarrow.feather as feather
import pyarrow.parquet as pq

FOLDER = Path(__file__).parents[2] / "plugins/data/test/fixtures"


def sums(start: int, count: int) -> datasets.Dataset:
    numbers = range(start, start + count)
    return datasets.Dataset.from_dict(
        {
            "question": [f"What is {n} + {n}, Zoë?" for n in numbers],
            "answer": [f"Double it.\n#### {2 * n}" for n in numbers],
        }
    )


def typed() -> pa.Table:
    turns = [{"role": "system", "content": "Be brief."}, {"role": "user", "content": "How much?"}]
    table = (
        datasets.Dataset.from_dict({"prompt": [turns], "label": [1], "tags": [[1, 2]], "note": [None]})
        .cast_column("label", datasets.ClassLabel(names=["no", "yes"]))
        .data.table
    )
    table = table.append_column("big", pa.array([2**63 - 1]))
    table = table.append_column("price", pa.array([Decimal("-1.50")], pa.decimal128(10, 2)))
    return table.append_column("tenth", pa.array([0.1], pa.float32()))


def main() -> None:
    shutil.rmtree(FOLDER, ignore_errors=True)
    FOLDER.mkdir()
    for codec in ("snappy", "zstd", "gzip", "brotli", "lz4"):
        pq.write_table(sums(0, 6).data.table, FOLDER / f"{codec}.parquet", compression=codec, row_group_size=4)
    sums(0, 6).to_parquet(FOLDER / "datasets.parquet")
    sums(0, 6).save_to_disk(FOLDER / "saved", num_shards=2)
    datasets.DatasetDict({"train": sums(0, 6), "test": sums(6, 2)}).save_to_disk(FOLDER / "saved-splits")
    pq.write_table(typed(), FOLDER / "typed.parquet")
    feather.write_feather(typed(), FOLDER / "typed.arrow", compression="zstd")


if __name__ == "__main__":
    main()
