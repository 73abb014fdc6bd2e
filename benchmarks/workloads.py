"""The tables and the settings that each interface is timed on."""

import runpy
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

TARGET = "类别"
Settings = dict[str, object]

_SETTINGS: dict[str, Settings] = {
    "default": {},
    **{name: {"nb_variant": name} for name in ("mixed", "gaussian", "bernoulli", "aode")},
    **{name: {"nb_variant": name, "scaling": "minmax"} for name in ("multinomial", "complement")},
    "fill, clip, scale": {"missing": "median", "iqr_clip": 1.5, "scaling": "standard"},
    "polynomial": {"poly_features": 2},
    "variance": {"feature_select": "variance"},
    "mutual information": {"feature_select": "mutual_info"},
    "PCA": {"dim_reduce": "pca"},
    "5 folds": {"cv_folds": 5},
    "learning curve": {"learning_curve": True},
    "threshold by cost": {"miss_cost": 5},
    "compare": {"compare": True},
    "Word and print": {"word": True},
}


class Workloads:
    def __init__(self, bench: Path, rows: int, seed: int) -> None:
        self.rows, self.seed = rows, seed
        self._make_table = runpy.run_path(bench / "make_table.py")["make_table"]

    @cached_property
    def table(self) -> pd.DataFrame:
        return self._make_table(self.rows, 12, 8, 2, self.seed)

    def reports(self) -> dict[str, tuple[pd.DataFrame, Settings]]:
        rows, table, random = self.rows, self.table, np.random.default_rng(self.seed)
        shops = [f"店{each}" for each in random.integers(rows // 10, size=rows)]
        return {
            **{name: (table, settings) for name, settings in _SETTINGS.items()},
            "kernel PCA, a twentieth of the rows": (table[: rows // 20], {"dim_reduce": "kpca", "scaling": "standard"}),
            "500 columns, a tenth of the rows": (self._make_table(rows // 10, 400, 100, 2, self.seed), {}),
            "50 classes": (self._make_table(rows, 12, 8, 50, self.seed), {}),
            "a level to ten rows": (table.assign(门店=shops), {}),
            "short texts": (pd.DataFrame({"标题": _titles(table[TARGET], random), TARGET: table[TARGET]}), {}),
        }


def _titles(labels: pd.Series, random: np.random.Generator) -> list[str]:
    """Twenty characters each, of which a few depend on the class."""
    codes = 0x4E00 + np.minimum(random.zipf(1.2, (len(labels), 20)), 3000)
    codes[:, :3] += 50 * labels.factorize()[0][:, None]
    return ["".join(map(chr, row)) for row in codes.tolist()]
