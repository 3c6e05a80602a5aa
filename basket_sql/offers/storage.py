"""Save what a model learnt, in a versioned file that runs no code when it is loaded.

The file is a zip archive: `model.json` holds the format's version and plain values, two Parquet
files the test figures, and `estimators.skops` the fitted estimators.
"""

import io
import json
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from basket_sql.destinations import replacing
from basket_sql.errors import InputError
from basket_sql.offers.training import Classifier
from basket_sql.offers.uplift import Uplift

FORMAT = 1
_TABLES = ("metrics", "importances")
_ESTIMATORS = ("estimator", "effect")
# What our own models hold, beyond the types that skops trusts.
_OUR_TYPES = (
    "basket_sql.offers.staged.Staged",
    "numpy.dtype",
    "sklearn.calibration._CalibratedClassifier",
    "sklearn.calibration._SigmoidCalibration",
    "sklearn.ensemble._hist_gradient_boosting.predictor.TreePredictor",
    "sklearn.tree._tree.Tree",
)


@dataclass
class Learnt:
    """All that a model keeps when it is saved. It names no consumer."""

    settings: dict[str, Any]
    classifier: Classifier
    metrics: pa.Table
    importances: pa.Table | None = None
    uplift: Uplift | None = None
    verdict: str = ""


def save(learnt: Learnt, path: Path, inputs: Sequence[Path]) -> None:
    """Write the file whole or not at all."""
    import skops.io

    classifier, uplift = vars(learnt.classifier), vars(learnt.uplift) if learnt.uplift else {}
    manifest = {
        "format": FORMAT,
        "scikit-learn": version("scikit-learn"),
        "settings": learnt.settings,
        "verdict": learnt.verdict,
        "classifier": {name: classifier[name] for name in classifier if name not in _ESTIMATORS},
        "uplift": {name: uplift[name] for name in uplift if name not in _ESTIMATORS},
    }
    fitted = {name: value for name, value in (classifier | uplift).items() if name in _ESTIMATORS}
    with (
        replacing(path, inputs) as draft,
        zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED) as archive,
    ):
        archive.writestr("model.json", json.dumps(manifest, indent=1, default=str))
        archive.writestr("estimators.skops", skops.io.dumps(fitted))
        for name in _TABLES:
            table = io.BytesIO()
            pq.write_table(getattr(learnt, name), table)
            archive.writestr(f"{name}.parquet", table.getvalue())


def load(path: Path, trusted: Sequence[str]) -> Learnt:
    import skops.io

    try:
        with zipfile.ZipFile(path.expanduser()) as archive:
            manifest = json.loads(archive.read("model.json"))
            if manifest["format"] > FORMAT:
                raise InputError(f"{str(path)!r} is from a later basket_sql. Upgrade to load it.")
            packed = archive.read("estimators.skops")
            tables = [
                pq.read_table(io.BytesIO(archive.read(f"{name}.parquet"))) for name in _TABLES
            ]
    except OSError as error:
        raise InputError(f"Cannot read the model {str(path)!r}: {error.strerror}.") from None
    except (zipfile.BadZipFile, KeyError, json.JSONDecodeError):
        raise InputError(
            f"{str(path)!r} is not a model that save() wrote, or is damaged."
        ) from None

    allowed = [*_OUR_TYPES, *trusted]
    if others := sorted(set(skops.io.get_untrusted_types(data=packed)) - set(allowed)):
        raise InputError(
            f"The model holds types that could run code: {', '.join(others)}. "
            "If you trust them, list them in trusted=."
        )
    fitted = skops.io.loads(packed, trusted=allowed)
    classifier = Classifier(estimator=fitted.pop("estimator"), **manifest["classifier"])
    uplift = Uplift(**fitted, **manifest["uplift"]) if fitted else None
    metrics, importances = tables
    return Learnt(
        manifest["settings"], classifier, metrics, importances, uplift, manifest["verdict"]
    )
