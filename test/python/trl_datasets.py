"""Lets TRL be imported where `datasets` is not installed. Import this before TRL.

GRPOTrainer needs only a list of prompts. It also imports pandas and pyarrow, for tables that the benchmark never logs.
"""

import sys
from importlib.machinery import ModuleSpec
from importlib.util import find_spec
from typing import Any
from unittest.mock import MagicMock

# These look for `datasets` when they are imported, and must not find the stand-in.
import peft  # noqa: F401
import transformers.trainer  # noqa: F401


class Rows(list[dict[str, Any]]):
    cache_files = ()

    @classmethod
    def from_list(cls, rows: list[dict[str, Any]]) -> "Rows":
        return cls(rows)


if not find_spec("datasets"):
    unused = {name: type(name, (), {}) for name in ("DatasetDict", "IterableDataset", "IterableDatasetDict")}
    sys.modules["datasets"] = MagicMock(Dataset=Rows, __spec__=ModuleSpec("datasets", None), **unused)
    for names in (["pandas"], ["pyarrow", "pyarrow.compute", "pyarrow.parquet", "pyarrow.types"]):
        if not find_spec(names[0]):
            sys.modules.update({name: MagicMock(__spec__=ModuleSpec(name, None)) for name in names})
