"""The section on the model: which variant and why, its formulas, and the parameters that it really has."""

from typing import Any

from nb_xl.model.terms import Curve, Gaussian, Lookup, Pair, Words
from nb_xl.reporting.paper.blocks import Entry
from nb_xl.reporting.paper.draft import Draft
from nb_xl.reporting.paper.formulas import FORMULAS
from nb_xl.study.study import Study


def show_formula(draft: Draft, name: str, **values: Any) -> None:
    """Lead up to it, show it, and explain its symbols."""
    draft.paragraph(draft.sentence(f"lead.{name}"))
    draft.equation(FORMULAS[name])
    draft.paragraph(draft.sentence(f"legend.{name}", **values), is_indented=False)


def model(draft: Draft, study: Study) -> None:
    sentence, settings, variant = draft.sentence, study.settings, study.model.variant
    why = study.why.values.get("rule", study.why)
    draft.heading("model")
    draft.paragraph(
        sentence("paper.naive_bayes"),
        sentence(f"chosen.{variant}"),
        sentence(f"reason.{why.name}", **why.values),
        sentence("paper.symbols", classes=len(study.model.classes)),
    )
    formulas = _formulas(study)
    pairs = sum(isinstance(term, Pair) for term in study.model.terms)
    variance = draft.say("paper.sample_variance" if settings.sample_variance else "paper.plain_variance")
    for name in formulas:
        show_formula(draft, name, settings=settings, pairs=pairs, variance=variance)
        if name.startswith("weighted"):
            draft.paragraph(*(sentence(f"paper.evidence_{kind}") for kind in _weighted_kinds(study)))
    threshold, positive = study.model.threshold, study.class_names[study.model.positive or 0]
    table = draft.table("parameters", [draft.say("column.setting"), draft.say("heading.value")], _rows(draft, study))
    draft.paragraph(
        sentence("paper.weighted_classes" if settings.class_weight_auto else "paper.unweighted_classes"),
        sentence("paper.threshold_rule", name=positive, threshold=threshold) if threshold else sentence("paper.rule"),
        sentence("paper.threshold_by_cost", cost=settings.miss_cost) if settings.chooses_threshold else "",
        sentence("paper.parameters", table=table),
    )


def _formulas(study: Study) -> list[str]:
    variant, kinds = study.model.variant, set(map(type, study.model.terms))
    start = ["bayes", "smoothed_prior" if study.settings.smooth_prior else "prior"]
    match variant:
        case "weighted":
            return ["weighted_pairs" if Pair in kinds else "weighted", "softmax", "loss"]
        case "complement":
            return ["complement", "softmax"]
        case "aode":
            return ["aode"]
        case "multinomial":
            return [*start, variant]
        case "mixed":
            parts = {"gaussian": Gaussian, "levels": Lookup, "multinomial": Words}
            return [*start, "independence", *(name for name, kind in parts.items() if kind in kinds)]
    return [*start, "independence", variant]


def _weighted_kinds(study: Study) -> list[str]:
    kinds = set(map(type, study.model.terms))
    return [name for name, kind in {"numbers": Curve, "levels": Lookup, "text": Words}.items() if kind in kinds]


def _rows(draft: Draft, study: Study) -> list[list[Entry]]:
    say, settings, model = draft.say, study.settings, study.model
    formulas = set(_formulas(study))
    is_smoothed = bool(formulas & {"smoothed_prior", "levels", "multinomial", "bernoulli", "complement", "aode"})
    values = {
        "variant": say(f"contender.{model.variant}"),
        "alpha": is_smoothed and f"{settings.alpha:g}",
        "var_smoothing": "gaussian" in formulas and f"{settings.var_smoothing:g}",
        "aode_min_frequency": "aode" in formulas and f"{settings.aode_min_frequency:,}",
        "class_weights": say("paper.balanced" if settings.class_weight_auto else "paper.equal"),
        "positive": model.positive is not None and study.class_names[model.positive],
        "threshold": model.threshold and f"{model.threshold:g}",
        "train": f"{len(study.split.train):,}",
        "test": f"{len(study.split.test):,}",
        "folds": study.folds and f"{len(study.folds)}",
        "seed": f"{settings.random_state}",
    }
    return [[say(f"parameter.{name}"), value] for name, value in values.items() if isinstance(value, str)]
