"""The summary sheet: the whole run in plain words."""

from pathlib import Path

from nb_xl.messages import Message, Speaker
from nb_xl.reporting import style
from nb_xl.reporting.scores import metric_cells, metric_headers
from nb_xl.reporting.sheet import Sheet
from nb_xl.study.metrics import HEADLINE_METRICS
from nb_xl.study.study import Study

_LAST_COLUMN = 4
_LABEL = style.PROSE | style.RULED | {"bold": True}


def verdict(study: Study) -> Message:
    """How good the model is, beside always guessing the commonest class."""
    rows = len(study.split.test)
    ours, theirs = study.result.right, study.baseline.right
    comparison = "better" if ours > theirs else "same" if ours == theirs else "worse"
    verdict = Message(
        "summary.verdict",
        rows=rows,
        right=ours,
        accuracy=ours / rows,
        low=study.intervals["accuracy"][0],
        high=study.intervals["accuracy"][1],
        commonest=study.commonest_class,
        baseline=theirs / rows,
        comparison=Message(f"summary.{comparison}", points=abs(ours - theirs) / rows * 100),
    )
    if study.model.threshold is None:
        return verdict
    recall, precision = (study.result.metrics[key] for key in ("recall", "precision"))
    name = study.model.positive_name
    verdict = Message(
        "summary.at_threshold",
        verdict=verdict,
        threshold=study.model.threshold,
        name=name,
        recall=recall,
        precision=precision,
    )
    if study.costs is None:
        return verdict
    return Message("summary.costs", verdict=verdict, cost=study.settings.miss_cost, costs=study.costs, name=name)


def _standing(study: Study) -> Message:
    if (standing := study.standing) is None:
        return Message("summary.unranked")
    return Message(
        "summary.best" if standing.place == 1 else "summary.beaten", count=len(study.ranking), **standing._asdict()
    )


def summary_sheet(study: Study, source: str, folder: Path, say: Speaker) -> Sheet:
    sheet = Sheet(say("sheet.summary"), widths={0: 20, 1: 12, 2: 17, 3: 17, 4: 68})

    def heading(key: str) -> None:
        sheet.add_row([("", style.PROSE)], _LAST_COLUMN)
        sheet.heights[sheet.next_row - 1] = 9
        look = {"bold": True, "font_size": 12, "font_color": style.BLUE, "border_bottom": "medium"}
        sheet.add_row([(say(key), style.PROSE | look | {"border_color": style.BLUE})], _LAST_COLUMN)

    def line(label: str, text: str, colour: str = style.INK) -> None:
        sheet.add_row([(label, _LABEL | {"font_color": colour}), (text, style.PROSE | style.RULED)], _LAST_COLUMN)

    sheet.add_row([(say("summary.title"), style.TITLE)], _LAST_COLUMN)
    sheet.heights[0] = 38
    sheet.add_row([(verdict(study).render(say.lang), style.PROSE | style.STRONG)], _LAST_COLUMN)
    sheet.heights[1] += 12

    heading("summary.quality")
    sheet.add_header(metric_headers(say))
    for key in HEADLINE_METRICS:
        sheet.add_ruled(metric_cells(key, study, say))

    if study.trials:
        accuracy, f1 = (study.validation[key] for key in ("accuracy", "macro_f1"))
        line(say("sheet.validation"), say("summary.validation_text", folds=len(study.trials), accuracy=accuracy, f1=f1))

    if study.ranking:
        unthresholded = [say("result.no_threshold")] * bool(study.model.threshold)
        line(say("sheet.comparison"), say("word.space").join([_standing(study).render(say.lang), *unthresholded]))

    heading("summary.read_and_used")
    for key, text in _facts(study, source, say).items():
        line(say(f"summary.{key}"), text)
        sheet.heights[sheet.next_row - 1] += 12 * (key == "features")  # a long name that wraps leaves its line short
    if study.evidence:
        shares = [Message("word.share", name=each.name, share=each.importance) for each in study.evidence[:5]]
        pairs = say("summary.pairs") * study.model.has_pairs
        line(say("summary.important"), say("summary.important_text", shares=shares) + pairs)
    line(say("summary.folder"), str(folder))

    if study.findings:
        heading("summary.findings")
    for finding in sorted(study.findings, key=lambda each: each.severity != "warning"):
        colour = style.VERMILION if finding.severity == "warning" else style.GREY
        line(say(f"word.{finding.severity}"), f"{finding.render(say.lang)}  [{finding.code}]", colour)
    return sheet


def _facts(study: Study, source: str, say: Speaker) -> dict[str, str]:
    table, model = study.table, study.model
    classes = [
        Message("word.class_count", name=name, count=count)
        for name, count in zip(study.class_names, table.target.counts(), strict=True)
    ]
    features = [
        say("summary.columns_of_kind", kind=Message(f"kind.{kind}"), count=len(names), names=names)
        for kind, names in study.inputs_by_kind.items()
    ]
    if unused := study.unused_columns:
        features.append(say("summary.unused", count=len(unused), names=unused))
    records = table.records
    return {
        "data": say(
            "summary.data_text", source=source, area=records.area, rows=len(records), columns=len(records.names)
        ),
        "target": say("summary.target_text", target=model.target, count=len(classes), classes=classes),
        "features": "\n".join(features),
        "split": say(
            "summary.split_text",
            train=len(study.split.train),
            test=len(study.split.test),
            seed=study.settings.random_state,
        ),
        "model": say(
            "summary.model_text", name=Message(f"variant.{model.variant}"), variant=model.variant, why=study.why
        ),
    }
