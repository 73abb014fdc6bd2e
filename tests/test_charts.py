"""Margins are set by rule and not by measuring, so these tests measure."""

import pytest

from nb_xl.messages import Speaker
from nb_xl.reporting import figure
from nb_xl.reporting.charts import study_charts
from nb_xl.reporting.extra_charts import extra_charts
from tests.helpers import blobs, reviews, study_of

LONG = "Somewhat dissatisfied, and 正在积极寻找别的工作 "


def labelled(classes, prefix):
    data = blobs(40 * classes, classes).rename(columns=lambda name: prefix + name)
    return data.assign(**{f"{prefix}label": prefix + data[f"{prefix}label"].str[1:].str.lstrip("0").replace("", "0")})


@pytest.mark.parametrize(
    ("data", "settings"),
    [
        (labelled(2, LONG), {"learning_curve": True, "compare": True, "cv_folds": 2}),
        (labelled(3, ""), {"dim_reduce": "pca"}),
        (labelled(19, ""), {}),
        (labelled(19, LONG), {}),
        (reviews(), {}),
    ],
)
@pytest.mark.parametrize("lang", ["zh", "en"])
def test_nothing_reaches_beyond_a_charts_edge(data, settings, lang):
    study, say = study_of(data, lang=lang, **settings), Speaker(lang)
    clipped = []

    with figure._our_look():
        for chart in [*study_charts(study, say), *extra_charts(study, say)]:
            drawn = figure._drawn(chart).get_tightbbox()
            if min(drawn.x0, drawn.y0, chart.size[0] - drawn.x1, chart.size[1] - drawn.y1) < 0:
                clipped.append((chart.file, drawn.extents.round(2).tolist(), chart.size))

    assert clipped == []
