"""ELAN annotation files (EAF 2 and 3)."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from xml.etree.ElementTree import Element, ParseError, SubElement, indent, tostring

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from analysis.errors import InputError
from analysis.formats.annotations.records import Interval, Tier

_PER_SECOND = {"milliseconds": 1000.0, "PAL-frames": 25.0, "NTSC-frames": 30000 / 1001}
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_CURE = "Open it in ELAN and save it again."

Span = tuple[float, float]


def is_elan(text: str) -> bool:
    return "<ANNOTATION_DOCUMENT" in text[:2000]


def read_elan(text: str) -> list[Tier]:
    """Every tier, in the media's own time. Dependent tiers share out their parent's time, as ELAN shows them."""
    try:
        root = fromstring(text.lstrip())
    except (ParseError, DefusedXmlException) as error:
        raise InputError(f"The ELAN file is damaged ({error}). {_CURE}") from None
    try:
        spans = _spans(root)
        return [
            Tier(tier.get("TIER_ID", ""), [_interval(item, spans) for item in tier.iterfind("ANNOTATION/*")])
            for tier in root.iterfind("TIER")
        ]
    except (KeyError, ValueError, OverflowError) as error:
        raise InputError(f"The ELAN file has a label with no usable time ({error}). {_CURE}") from None


def _interval(annotation: Element, spans: dict[str, Span]) -> Interval:
    return Interval(*spans[annotation.attrib["ANNOTATION_ID"]], annotation.findtext("ANNOTATION_VALUE") or "")


def _slot_times(root: Element) -> dict[str, float]:
    header = root.find("HEADER")
    per_second = _PER_SECOND["milliseconds" if header is None else header.get("TIME_UNITS", "milliseconds")]
    media = sorted(root.iterfind("HEADER/MEDIA_DESCRIPTOR"), key=lambda item: "video" not in item.get("MIME_TYPE", ""))
    origin = int(media[0].get("TIME_ORIGIN", "0")) if media else 0
    return {
        slot.attrib["TIME_SLOT_ID"]: (int(slot.attrib["TIME_VALUE"]) + origin) / per_second
        for slot in root.iterfind("TIME_ORDER/TIME_SLOT")
        if "TIME_VALUE" in slot.attrib
    }


def _spans(root: Element) -> dict[str, Span]:
    times = _slot_times(root)
    spans: dict[str, Span] = {}
    for tier in _parents_first(root.findall("TIER")):
        slots = {
            item.attrib["ANNOTATION_ID"]: (item.attrib["TIME_SLOT_REF1"], item.attrib["TIME_SLOT_REF2"])
            for item in tier.iterfind("ANNOTATION/ALIGNABLE_ANNOTATION")
        }
        _place_unaligned_slots(dict(slots.values()), times)
        spans |= {name: (times[first], times[last]) for name, (first, last) in slots.items()}
        spans |= _share_parents(tier.findall("ANNOTATION/REF_ANNOTATION"), spans)
    return spans


def _parents_first(tiers: list[Element]) -> list[Element]:
    names = {tier.get("TIER_ID") for tier in tiers} - {None}
    children = defaultdict(list)
    for tier in tiers:
        children[tier.get("PARENT_REF") if tier.get("PARENT_REF") in names else None].append(tier)
    ordered = children.pop(None, [])
    for tier in ordered:
        ordered.extend(children.pop(tier.get("TIER_ID"), []))
    return ordered


def _place_unaligned_slots(following: dict[str, str], times: dict[str, float]) -> None:
    """Spread each run of slots that have no time evenly between the aligned slots at its ends."""
    for first in [slot for slot in following if slot in times]:
        run = [following[first]]
        while run[-1] not in times:
            run.append(following.pop(run[-1]))
        step_s = (times[run[-1]] - times[first]) / len(run)
        times.update({slot: times[first] + step_s * index for index, slot in enumerate(run[:-1], 1)})


def _share_parents(annotations: list[Element], spans: dict[str, Span]) -> dict[str, Span]:
    families: dict[str, list[Element]] = defaultdict(list)
    for annotation in annotations:
        families[annotation.attrib["ANNOTATION_REF"]].append(annotation)
    shares: dict[str, Span] = {}
    for parent, family in families.items():
        start_s, end_s = spans[parent]
        edges = [*(start_s + (end_s - start_s) * index / len(family) for index in range(len(family))), end_s]
        shares |= {name: (edges[index], edges[index + 1]) for index, name in enumerate(_in_order(family))}
    return shares


def _in_order(family: list[Element]) -> list[str]:
    following = {item.get("PREVIOUS_ANNOTATION"): item.attrib["ANNOTATION_ID"] for item in family}
    chain: list[str] = []
    while (name := following.pop(chain[-1] if chain else None, None)) is not None:
        chain.append(name)
    return chain if len(chain) == len(family) else [item.attrib["ANNOTATION_ID"] for item in family]


def format_elan(tiers: Sequence[Tier], *, video: str = "", linked: Mapping[str, str] | None = None) -> str:
    """An EAF 3.0 document. `video` and the keys of `linked` (file name: MIME type) are files in the same folder."""
    root = Element("ANNOTATION_DOCUMENT", AUTHOR="", FORMAT="3.0", VERSION="3.0")
    root.set("DATE", datetime.now(UTC).isoformat(timespec="seconds"))
    root.set("xmlns:xsi", "http://www.w3.org/2001/XMLSchema-instance")
    root.set("xsi:noNamespaceSchemaLocation", "http://www.mpi.nl/tools/elan/EAFv3.0.xsd")
    header = SubElement(root, "HEADER", MEDIA_FILE="", TIME_UNITS="milliseconds")
    if video:
        media = SubElement(header, "MEDIA_DESCRIPTOR", MEDIA_URL=link_url(video), MIME_TYPE="video/*")
        media.set("RELATIVE_MEDIA_URL", f"./{video}")
    for name, kind in (linked or {}).items():
        link = SubElement(header, "LINKED_FILE_DESCRIPTOR", LINK_URL=link_url(name), MIME_TYPE=kind)
        link.set("RELATIVE_LINK_URL", f"./{name}")
    order = SubElement(root, "TIME_ORDER")
    names: set[str] = set()
    for number, tier in enumerate(tiers, 1):
        name = tier.name if tier.name and tier.name not in names else f"{tier.name} {number}".strip()
        names.add(name)
        element = SubElement(root, "TIER", LINGUISTIC_TYPE_REF="default-lt", TIER_ID=name)
        for interval in tier.labelled:
            if interval.end_s > 0:
                _add_annotation(element, order, interval)
    SubElement(root, "LINGUISTIC_TYPE", LINGUISTIC_TYPE_ID="default-lt", TIME_ALIGNABLE="true")
    return format_xml(root)


def link_url(name: str) -> str:
    """ELAN wants an absolute address. When nothing is there, it looks for the name beside the document."""
    return f"file:///{name}"


def format_xml(root: Element) -> str:
    indent(root)
    return '<?xml version="1.0" encoding="UTF-8"?>\n' + _NOT_XML.sub("", tostring(root, encoding="unicode")) + "\n"


def _add_annotation(tier: Element, order: Element, interval: Interval) -> None:
    start_ms = max(0, round(interval.start_s * 1000))
    end_ms = max(start_ms + 1, round(interval.end_s * 1000))  # ELAN has no points
    annotation = SubElement(SubElement(tier, "ANNOTATION"), "ALIGNABLE_ANNOTATION")
    annotation.set("ANNOTATION_ID", f"a{len(order) // 2 + 1}")
    for reference, time_ms in (("TIME_SLOT_REF1", start_ms), ("TIME_SLOT_REF2", end_ms)):
        slot = f"ts{len(order) + 1}"
        SubElement(order, "TIME_SLOT", TIME_SLOT_ID=slot, TIME_VALUE=str(time_ms))
        annotation.set(reference, slot)
    SubElement(annotation, "ANNOTATION_VALUE").text = interval.label
