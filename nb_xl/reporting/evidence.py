"""The sheet and the charts of the columns' importance and evidence."""

import numpy as np

from nb_xl.messages import Speaker
from nb_xl.reporting import style
from nb_xl.reporting.figure import Chart
from nb_xl.reporting.panels import Panel, panels_chart
from nb_xl.reporting.sheet import Series, Sheet, table_sheet
from nb_xl.study.evidence import FactorEvidence
from nb_xl.study.study import Study

_FACTORS_RANKED, _FACTORS_DRAWN, _LINES_DRAWN = 20, 4, 12
_SIGNED = style.CENTRED | {"num_format": "+0.00;-0.00;0.00"}


def evidence_sheet(study: Study, say: Speaker) -> Sheet:
    """One list, the most important column first, so that it can be filtered."""
    lines = [(each, line) for each in study.evidence for line in each.lines]
    points = np.vstack([each.points for each in study.evidence])
    counts, alone = (np.vstack([getattr(each, name) for each in study.evidence]) for name in ("counts", "alone"))
    favoured, sizes = alone.argmax(axis=1), study.evidence[0].class_sizes
    if len(study.model.classes) == 2:
        positive = study.model.positive or 0
        scores = [Series(say("column.model_odds", name=study.class_names[positive]), 2 * points[:, positive], _SIGNED)]
    else:
        scores = [
            Series(say("column.model_points", name=name), points[:, code], _SIGNED)
            for code, name in enumerate(study.class_names)
        ]
    columns = [
        Series(say("summary.features"), [each.name for each, _ in lines], style.CENTRED),
        Series(say("column.importance"), [each.importance for each, _ in lines], style.PERCENT),
        Series(say("column.line"), [line for _, line in lines], style.CENTRED),
        Series(say("run.train_rows"), counts.sum(axis=1), style.COUNT),
        Series(say("column.points_to"), np.array(study.model.classes, dtype=object)[favoured], style.CENTRED),
        Series(say("column.share_here"), counts[np.arange(len(counts)), favoured] / counts.sum(axis=1), style.PERCENT),
        Series(say("column.share_overall"), sizes[favoured] / sizes.sum(), style.PERCENT),
        *scores,
    ]
    return table_sheet(say("sheet.evidence"), columns, frozen_columns=1)


def evidence_charts(study: Study, say: Speaker) -> list[Chart]:
    ranked = study.evidence[:_FACTORS_RANKED]
    importance = Panel("", [each.name for each in ranked], [100 * each.importance for each in ranked], style.BLUE)
    if len(study.model.classes) == 2:
        axis = say("column.log_odds", name=style.clip_to_width(study.model.positive_name, 16))
    else:
        axis = say("axis.points")
    panels = [_panel(each, study) for each in ranked[:_FACTORS_DRAWN] if each.lines]
    ranking = panels_chart("feature_importance", [importance], say("axis.importance"), say)
    if len(ranked) < len(study.evidence):
        ranking = ranking.qualified("top_only", say, count=len(ranked))
    return [
        ranking,
        *([panels_chart("feature_evidence", panels, axis, say, say("axis.bars_and_marks"))] if panels else []),
    ]


def _panel(evidence: FactorEvidence, study: Study) -> Panel:
    """A line shows the positive class of two; of more, the one that its counts favour."""
    strength = np.ptp(evidence.points, axis=1) * np.sqrt(evidence.rows)
    drawn = np.sort(np.argsort(-strength, kind="stable")[:_LINES_DRAWN])
    if len(study.model.classes) == 2:
        odds, alone = (2 * each[:, study.model.positive or 0] for each in (evidence.points, evidence.alone))
        drawn = drawn if evidence.is_ordered else drawn[np.argsort(-odds[drawn], kind="stable")]
        colours = [style.ORANGE if value > 0 else style.SKY for value in odds[drawn]]
        return Panel(evidence.name, [evidence.lines[at] for at in drawn], odds[drawn], colours, alone[drawn])
    favoured = evidence.alone[drawn].argmax(axis=1)
    names = [f"{evidence.lines[line]} → {study.class_names[code]}" for line, code in zip(drawn, favoured, strict=True)]
    return Panel(evidence.name, names, evidence.points[drawn, favoured], style.SKY, evidence.alone[drawn, favoured])
