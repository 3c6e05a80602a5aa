"""The figure that every chart is drawn on, its colours, and how it writes users' text."""

import io
import re
import textwrap
import unicodedata
import warnings
from collections.abc import Mapping
from itertools import accumulate
from typing import Any

import matplotlib as mpl
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager
from matplotlib.layout_engine import ConstrainedLayoutEngine

# Each colour on a light and on a dark page. Charts are drawn in the light ones, which a report
# swaps for CSS variables of the same names, so no two light ones may be equal.
PALETTE = {
    "paper": ("#ffffff", "#181d24"),
    "wash": ("#f1f4f6", "#232a33"),
    "line": ("#dde3e8", "#333c48"),
    "muted": ("#5b6773", "#9facb9"),
    "ink": ("#17212b", "#e9eef3"),
    "even": ("#c6ced5", "#47525f"),
    "below": ("#f2bc8f", "#8a5326"),
    "shade0": ("#b3dcd6", "#2b5d68"),
    "shade1": ("#69b9c0", "#2d788c"),
    "shade2": ("#24759f", "#5bb8cf"),
    "shade3": ("#1b3a75", "#c9eef6"),
    "series0": ("#1f6f9c", "#62b7e3"),
    "series1": ("#d9771c", "#f2a355"),
    "series2": ("#1a9473", "#4fcba6"),
    "series3": ("#c2437f", "#ee87b6"),
    "series4": ("#7357c4", "#ab97f0"),
    "series5": ("#a38a00", "#e0cb4d"),
    "series6": ("#8a5636", "#c79a7d"),
    "series7": ("#6f7d8a", "#c3ccd5"),
}
COLOUR = {name: light for name, (light, _) in PALETTE.items()}
SHADES = [colour for name, colour in COLOUR.items() if name.startswith("shade")]
SERIES = [colour for name, colour in COLOUR.items() if name.startswith("series")]

# The first three have the same widths, so a browser sets text as it was measured here.
_FONTS = (
    "Arial", "Helvetica", "Liberation Sans", "DejaVu Sans",
    "Noto Sans CJK JP", "Microsoft YaHei", "Arial Unicode MS",
)  # fmt: skip

# Set only while a chart is made or drawn, which leaves the user's own settings as they are.
STYLE: dict[Any, Any] = {
    "font.family": [font for font in _FONTS if font in fontManager.get_font_names()],
    "font.size": 10,
    # An item named $x$ is no formula.
    "text.parse_math": False,
    "text.usetex": False,
    "text.color": COLOUR["ink"],
    "figure.facecolor": COLOUR["paper"],
    "figure.constrained_layout.w_pad": 0.08,
    "figure.constrained_layout.h_pad": 0.06,
    "axes.facecolor": "none",
    "axes.edgecolor": COLOUR["line"],
    "axes.labelcolor": COLOUR["muted"],
    "axes.axisbelow": True,
    "axes.titlesize": 10,
    "axes.titleweight": "bold",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "grid.color": COLOUR["line"],
    "xtick.color": COLOUR["muted"],
    "ytick.color": COLOUR["muted"],
    "xtick.major.size": 0,
    "ytick.major.size": 0,
    "legend.frameon": False,
    "legend.handlelength": 1.2,
    "legend.handletextpad": 0.5,
    "legend.columnspacing": 1.2,
    "savefig.dpi": 200,
    "svg.fonttype": "none",
    "svg.hashsalt": "basket_sql",
}


class Chart(Figure):
    """A matplotlib figure with a `title`, and a `note` on how to read it."""

    title = ""
    note = ""

    def __init__(self, width: float) -> None:
        super().__init__(figsize=(width, 3), layout="constrained")

    def axes_for(self, height: float) -> Axes:
        self.set_figheight(height)
        return self.add_subplot()

    def nothing(self, reason: str) -> None:
        """Say why there is nothing to draw."""
        self.note = ""
        axes = self.axes_for(1.2)
        axes.set_axis_off()
        text = textwrap.fill(reason, self.letters(0.9))
        axes.text(0.5, 0.5, text, ha="center", va="center", color=COLOUR["muted"])

    def key(self, entries: Mapping[str, Artist], title: str | None = None) -> None:
        """A legend below the chart, in as many columns as fit."""
        widths = sorted((len(name) + 6 for name in entries), reverse=True)
        columns = max(1, sum(total <= self.letters(1.15) for total in accumulate(widths)))
        rows = -(-len(entries) // columns)
        self.set_figheight(self.get_figheight() + 0.22 * (rows + bool(title)))
        self.legend(
            entries.values(), entries, loc="outside lower center", ncols=columns, title=title
        )

    def letters(self, share: float) -> int:
        """About how many letters fit in this share of the width."""
        return int(self.get_figwidth() * share * 13)

    @mpl.rc_context(STYLE)
    def write_heading(self) -> None:
        """Put the title and the note above the chart. A report sets them in its own type."""
        note = textwrap.wrap(self.note, self.letters(1))
        height = self.get_figheight() + 0.45 + 0.17 * len(note)
        self.set_layout_engine(
            ConstrainedLayoutEngine(rect=(0, 0, 1, self.get_figheight() / height))
        )
        self.set_figheight(height)
        left = 0.08 / self.get_figwidth()
        title = label(self.title, self.letters(0.75))
        self.text(left, 1 - 0.1 / height, title, va="top", size=13, weight="bold")
        self.text(left, 1 - 0.36 / height, "\n".join(note), va="top", color=COLOUR["muted"])

    # Ticks are made as late as this.
    draw = mpl.rc_context(STYLE)(Figure.draw)
    savefig = mpl.rc_context(STYLE)(Figure.savefig)

    def show(self, warn: bool = True) -> None:
        """Open the chart in a window."""
        from matplotlib import pyplot

        pyplot.figure(self)
        pyplot.show()

    def svg(self) -> str:
        """The chart as SVG, in which text stays text."""
        stream = io.StringIO()
        with warnings.catch_warnings():
            # The reader's browser has the fonts.
            warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not")
            self.savefig(stream, format="svg", metadata={"Date": None, "Creator": None})
        return stream.getvalue()

    _repr_svg_ = svg


def label(value: Any, letters: int, lines: int = 1) -> str:
    """A name in at most so many lines of so many letters. Names often differ only at their ends."""
    text = " ".join(re.sub("[\x00-\x1f\x7f-\x9f\ufffe\uffff]", " ", str(value)).split())
    letters = max(4, int(letters * len(text) / sum(map(_breadth, text)))) if text else letters
    # A line ends at a space or after a slash, dash or underscore if it can.
    wrapped = re.findall(rf" ?(?:.{{1,{letters}}}(?:$|(?= )|(?<=[/_-]))|.{{{letters}}})", text)
    if len(wrapped) > lines:
        rest, tail = "".join(wrapped[lines - 1 :]).strip(), letters // 3
        wrapped[lines - 1 :] = [f"{rest[: letters - tail - 1].rstrip()}…{rest[-tail:].lstrip()}"]
    return "\n".join(line.strip() for line in wrapped)


def _breadth(letter: str) -> float:
    if unicodedata.east_asian_width(letter) in "WF":
        return 2.1
    if letter in "MWmw@":
        return 1.9 if letter.isupper() else 1.5
    return 1.3 if letter.isupper() else 1
