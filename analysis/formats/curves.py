"""Curves over time, in the files that Praat and ELAN open."""

import math
from collections.abc import Mapping, Sequence
from xml.etree.ElementTree import Element, SubElement

from analysis.arrays import Floats
from analysis.formats.annotations.elan import format_xml, link_url

_ELAN_COLOURS = ("11,114,104", "200,89,11")


def format_real_tier(times_s: Floats, values: Floats, *, duration_s: float) -> str:
    """A Praat RealTier in the short text form. Frames without a value get no point."""
    points = [pair for pair in zip(times_s.tolist(), values.tolist(), strict=True) if math.isfinite(pair[1])]
    head = ['File type = "ooTextFile"', 'Object class = "RealTier"', "", "0", f"{duration_s:.6f}", str(len(points))]
    return "\n".join([*head, *(f"{time_s:.6f}\n{value:.3f}" for time_s, value in points)]) + "\n"


def format_time_series_settings(table_name: str, maxima: Mapping[str, float]) -> str:
    """ELAN's NAME_tsconf.xml for a table with seconds in its first column, then a column for each key of `maxima`."""
    root = Element("timeseries", version="1.0")
    source = SubElement(root, "tracksource", {"sample-type": "Discontinuous Rate", "time-column": "0"})
    source.set("source-url", link_url(table_name))
    SubElement(
        source, "property", key="provider", value="mpi.eudico.client.annotator.timeseries.csv.CSVServiceProvider"
    )
    for column, (name, most) in enumerate(maxima.items(), 1):
        track = SubElement(source, "track", derivative="0", name=name)
        SubElement(track, "property", key="detect-range", value="false")
        SubElement(SubElement(track, "sample-position"), "pos", col=str(column), row="0")
        SubElement(track, "description")
        SubElement(track, "units").text = "mm"
        SubElement(track, "range", max=f"{most:.1f}", min="0.0")
        SubElement(track, "color").text = _ELAN_COLOURS[(column - 1) % len(_ELAN_COLOURS)]
    return format_xml(root)


def format_panel_preferences(names: Sequence[str]) -> str:
    """ELAN's NAME.pfsx, which puts each track on a panel of its own."""
    root = Element("preferences", version="1.1")
    SubElement(SubElement(root, "pref", key="TimeSeriesViewer.NumberOfPanels"), "Int").text = str(len(names))
    for number, name in enumerate(names, 1):
        SubElement(SubElement(root, "prefList", key=f"TimeSeriesViewer.Panel-{number}"), "String").text = name
    return format_xml(root)
