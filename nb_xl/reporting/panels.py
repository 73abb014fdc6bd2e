"""A grid of bar charts."""

import re
from collections.abc import Sequence
from typing import NamedTuple, Self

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
    scale_on_a_page,
)
from nb_xl.reporting.style import clip_to_width, display_width
from nb_xl.table.cells import Floats

_MOST_PANELS, _MOST_ABREAST = 12, 4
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


class _Grid(NamedTuple):
    """In inches: each column's room for names and its whole width, and each row's height."""

    rooms: list[float]
    widths: list[float]
    heights: list[float]

    @classmethod
    def of(cls, panels: Sequence[Panel], abreast: int) -> Self:
        longest = [max(map(display_width, panel.names)) for panel in panels]
        rooms = [INCHES_PER_CHARACTER * max(longest[column::abreast]) + 0.4 for column in range(abreast)]
        rows = [panels[first : first + abreast] for first in range(0, len(panels), abreast)]
        return cls(
            rooms,
            [max(room + 2.1, SIZE[0] / abreast) for room in rooms],
            [0.25 * max(4, *(len(panel.names) for panel in row)) + 1.05 for row in rows],
        )


def panels_chart(name: str, panels: Sequence[Panel], axis: str, say: Speaker, key: str = "") -> Chart:
    """`key` is a line beneath the panels that says how to read them."""
    is_whole = len(panels) <= _MOST_PANELS
    panels = [panel._replace(names=list(map(_clipped, panel.names))) for panel in panels[:_MOST_PANELS]]
    grids = [_Grid.of(panels, abreast) for abreast in range(min(len(panels), _MOST_ABREAST), 0, -1)]
    rooms, widths, heights = max(grids, key=lambda grid: scale_on_a_page(sum(grid.widths), sum(grid.heights)))
    foot = 0.35 * bool(key)

    def draw(figure: Figure) -> None:
        for place, panel in enumerate(panels):
            row, column = divmod(place, len(widths))
            axes = add_axes(
                figure,
                left=sum(widths[:column]) + rooms[column],
                right=sum(widths[column + 1 :]) + 0.25,
                bottom=sum(heights[row + 1 :]) + 0.6 + foot,
                top=sum(heights[:row]) + (0.95 if panel.title else 0.6),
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

    chart = named_chart(name, draw, say, (sum(widths), sum(heights) + 0.5 + foot))
    return chart if is_whole else chart.qualified("first_only", say, count=len(panels))


def _clipped(name: str) -> str:
    """Shorten each side of a pair or an arrow by itself, so that none is lost."""
    parts = _JOINT.split(name)
    parts[::2] = [clip_to_width(part, _PART_WIDTH if len(parts) > 1 else 36) for part in parts[::2]]
    return "".join(parts)
