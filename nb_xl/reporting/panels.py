"""A grid of bar charts."""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

from matplotlib.figure import Figure

from nb_xl.messages import Speaker
from nb_xl.reporting import style
from nb_xl.reporting.figure import (
    INCHES_PER_CHARACTER,
    SIZE,
    Chart,
    add_axes,
    draw_bars,
    label_axes,
    name_rows,
    named_chart,
)
from nb_xl.reporting.style import clip_to_width, display_width
from nb_xl.table.cells import Floats

_MOST_PANELS = 12
_PART_WIDTH = 26
_JOINT = re.compile("( [×→] )")


class Panel(NamedTuple):
    """Named bars."""

    title: str
    names: Sequence[str]
    values: Sequence[float] | Floats
    colours: str | Sequence[str]
    marks: Floats | None = None
    """A second value for each bar."""


def panels_chart(name: str, panels: Sequence[Panel], axis: str, say: Speaker, key: str = "") -> Chart:
    """`key` is a line beneath the panels that says how to read them."""
    panels = [panel._replace(names=list(map(_clipped, panel.names))) for panel in panels[:_MOST_PANELS]]
    room = INCHES_PER_CHARACTER * max(display_width(each) for panel in panels for each in panel.names) + 0.4
    abreast = min(len(panels), 1 if room > 3 else 2 if len(panels) <= 4 or room > 2 else 4 if room < 1 else 3)
    width = max(room + 2.1, SIZE[0] / abreast)
    height = 0.25 * max(4, *(len(panel.names) for panel in panels)) + 1.05
    rows, foot = math.ceil(len(panels) / abreast), 0.35 * bool(key)

    def draw(figure: Figure) -> None:
        for place, panel in enumerate(panels):
            row, column = divmod(place, abreast)
            margins = (column * width + room, (abreast - 1 - column) * width + 0.25)
            axes = add_axes(
                figure, *margins, (rows - 1 - row) * height + 0.6 + foot, row * height + (0.95 if panel.title else 0.6)
            )
            draw_bars(axes, panel.values, panel.colours)
            if panel.marks is not None:
                axes.plot(panel.marks, range(len(panel.names)), "D", color=style.INK, markersize=4)
            name_rows(axes, panel.names)
            axes.set(ylim=(max(len(panel.names), 4) - 0.4, -0.6))
            label_axes(axes, axis)
            title = _clipped(panel.title)
            axes.set_title(title, fontsize=11, loc="right" if display_width(title) > _PART_WIDTH else "center")
            axes.locator_params(axis="x", nbins=4)
            if min(panel.values) < 0:
                axes.axvline(0, color=style.GREY, linewidth=0.8)
        figure.text(0.5, 0.2 / figure.get_figheight(), key, ha="center", va="center", fontsize=9)

    return named_chart(name, draw, say, (abreast * width, rows * height + 0.5 + foot))


def _clipped(name: str) -> str:
    """Shorten each side of a pair or an arrow by itself, so that none is lost."""
    parts = _JOINT.split(name)
    parts[::2] = [clip_to_width(part, _PART_WIDTH if len(parts) > 1 else 36) for part in parts[::2]]
    return "".join(parts)
