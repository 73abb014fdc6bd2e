"""Which class is the positive one, and when a row gets it."""

import numpy as np

from nb_xl.messages import Finding, InputError
from nb_xl.model.model import Model
from nb_xl.settings import Settings
from nb_xl.table.cells import Ints, key_of, spelling
from nb_xl.table.columns import Categories

_POSITIVE_WORDS = {"1", "true", "yes", "y", "pos", "positive", "是", "有", "真", "阳性", "正类", "正例"}


def positive_class(target: Categories, y: Ints, settings: Settings) -> tuple[int | None, list[Finding]]:
    """The one that the settings name; else, of two classes, the one that says yes; else the rarer among `y`."""
    names = [spelling(label) for label in target.labels]
    if settings.threshold and len(names) > 2:
        raise InputError("needs_two_classes", setting="threshold", count=len(names))
    if settings.positive_class:
        return class_named(settings.positive_class, names), []
    if len(names) > 2:
        return None, []
    by_word = [code for code, name in enumerate(names) if key_of(name) in _POSITIVE_WORDS]
    if len(by_word) == 1:
        return by_word[0], [Finding("positive_by_word", name=names[by_word[0]])]
    sizes = np.bincount(y)
    rarer = int(sizes[1] <= sizes[0])
    return rarer, [Finding("positive_by_rarity", name=names[rarer])]


def class_named(name: str, names: list[str]) -> int:
    keys = [key_of(each) for each in names]
    if key_of(name) not in keys:
        raise InputError("no_such_class", name=name, classes=names)
    return names.index(name) if name in names else keys.index(key_of(name))


def threshold_findings(model: Model) -> list[Finding]:
    """A row may get the class that is the less likely, so wherever a threshold decides, we say so."""
    if model.threshold is None or model.positive is None:
        return []
    return [Finding("threshold", name=model.positive_name, threshold=model.threshold)]
