"""Charts as inline SVG that follows the page's light or dark colours."""

import re
from dataclasses import dataclass
from typing import Any
from xml.etree import ElementTree

from markupsafe import Markup

from basket_sql.core import messages
from basket_sql.output.plots import Drawing, draw
from basket_sql.output.plots.chart import COLOUR, Chart

# In inches: a phone's screen or half of the page, and the whole page.
_NARROW, _WIDE = 4.8, 10.4
_VARIABLES = {colour: f"var(--{name})" for name, colour in COLOUR.items()}


@dataclass(frozen=True)
class Picture:
    title: str
    note: str
    svg: Markup
    # A chart that spans the page is drawn twice, because shrunk to a phone it cannot be read.
    wide: "Picture | None" = None


def picture(drawing: Drawing, *arguments: Any, wide: bool = False, **options: Any) -> Picture:
    messages.progress.debug("draw charts")
    chart = draw(drawing, _NARROW, *arguments, **options)
    spanning = _inline(draw(drawing, _WIDE, *arguments, **options)) if wide else None
    return _inline(chart, spanning)


def _inline(chart: Chart, wide: Picture | None = None) -> Picture:
    root = ElementTree.fromstring(chart.svg())
    for element in list(root.iter()):
        # HTML has no namespaces, and an SVG's styles and ids would reach the whole page.
        element.tag = element.tag.rpartition("}")[2]
        element.attrib = {name.rpartition("}")[2]: text for name, text in element.attrib.items()}
        element[:] = [child for child in element if not child.tag.endswith(("metadata", "style"))]
        if element.tag == "g":
            element.attrib.pop("id", None)
        if style := element.get("style"):
            style = re.sub("font-family:[^;]*;?", "", style)
            element.set(
                "style", re.sub("#[0-9a-f]{6}", lambda c: _VARIABLES.get(c[0], c[0]), style)
            )
    root.attrib = {"viewBox": root.attrib["viewBox"], "role": "img", "aria-label": chart.title}
    return Picture(chart.title, chart.note, Markup(ElementTree.tostring(root, "unicode")), wide)
