"""Values as marks: numerals, words, symbols, logos and pips, laid out on each face."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from math import inf

import numpy as np
from msgspec.structs import replace

from fab.art.braille import braille_marks, sized_alike
from fab.art.fineness import fineness
from fab.art.inscribing import inscriptions, motifs_of
from fab.art.lettering import engravings, fits_of, headroom
from fab.art.look_alikes import signed_values
from fab.art.motifs import Motifs
from fab.art.overruns import blaming_depth, require_inside
from fab.art.panels import in_panels, with_panels
from fab.art.pips import pip_marks, spots
from fab.art.sizing import legible_size, usual_depth
from fab.art.slots import Slot, slots, upright_frame
from fab.errors import FabError, under_key
from fab.model import Artwork, Design, Die, DieSpec, Frame, Mark, Pips, Words
from fab.solids.blank import Blank, make_blank


def require_drawable(specs: Sequence[DieSpec]) -> None:
    """Read every font and picture that is named, whether or not a face shows it."""
    motifs = Motifs()
    for spec in specs:
        for symbol in spec.art.symbols_named(spec.numbering.given):
            motifs.symbol(symbol)
        with under_key(f"dice.{spec.name}"):
            for name, elements in {"": (spec.art.plain,), **spec.art.labels}.items():
                for element in elements:
                    content = spec.art.read(element.content) or spec.art.plain.content
                    if not (spec.art.marks == "braille" and isinstance(content, Words)):
                        motifs.of(content, name)


def styled_as_set(specs: Sequence[DieSpec], dice: Sequence[Die]) -> tuple[DieSpec, ...]:
    """With what depends on the other dice: the signs, and the numerals of a d10 and its d00."""
    signed = signed_values([(die, spec.art) for spec, die in zip(specs, dice)], Motifs())
    specs = [replace(spec, art=replace(spec.art, signed=own)) for spec, own in zip(specs, signed)]
    pairs: dict[tuple[str, float | str], list[int]] = defaultdict(list)
    for index, spec in enumerate(specs):
        if spec.art.marks == "numbers" and _is_percentile(dice[index]):
            pairs[spec.solid.name, spec.shaping.size_mm].append(index)
    for pair in pairs.values():
        if len({dice[index].solid.digits for index in pair}) > 1:
            tallest = min(_numeral_height(dice[index], specs[index]) for index in pair)
            for index in pair:
                art = replace(specs[index].art, tallest_numeral_mm=tallest)
                specs[index] = replace(specs[index], art=art)
    return tuple(sized_alike(specs, dice))


def _is_percentile(die: Die) -> bool:
    return len(die.values) == die.solid.outcomes == 10


def _numeral_height(die: Die, spec: DieSpec) -> float:
    """Before `mark_scale`. A die that cannot be made sets no bound, and says why in its turn."""
    art, motifs = spec.art, Motifs()
    with suppress(FabError):
        _, places, depth = _places(die, spec)
        drawn = motifs_of(inscriptions(die, art, places, depth), die, art, motifs)
        drawn = {each: motif for each, motif in drawn.items() if motif.kind == "numeral"}
        if drawn:
            digit = motifs.digit_height(art)
            scale = max(placed.scale for placed in fits_of(drawn, art, depth, digit).values())
            return scale * digit + art.thicken_mm
    return inf


def design_die(die: Die, spec: DieSpec) -> Design:
    """`spec` is from `styled_as_set`."""
    blank, places, depth = _places(die, spec)
    frames: dict[int, Frame] = {}
    marks: dict[int, list[Mark]] = defaultdict(list)
    for slot, upright, found in _marks(die, spec, blank, places, depth):
        turn = slot.frame.turn_into(frames.setdefault(slot.face, upright))
        marks[slot.face] += found if turn[0, 0] > 1 - 1e-12 else [m.turned(turn) for m in found]
    artworks = tuple(
        Artwork(frames.get(face) or upright_frame(blank.body, face), tuple(marks[face]))
        for face in range(len(blank.body.faces))
    )
    return Design(die, blank, spec.art, spec.making, with_panels(artworks, blank, places, spec.art))


def with_fineness(design: Design) -> Design:
    """With its thinnest stroke and wall measured. Call it once the marks are final."""
    stroke, wall = fineness(design.artworks)
    return replace(
        design,
        thinnest_stroke_mm=None if stroke == inf else stroke,
        thinnest_wall_mm=None if wall == inf else wall,
    )


def _places(die: Die, spec: DieSpec) -> tuple[Blank, Sequence[Slot], float]:
    """The blank, its slots, and the depth of marks that have none of their own."""
    if (size := spec.shaping.size_mm) == "legible":
        size = legible_size(die, spec.shaping.cut)
    blank = make_blank(die.solid.polyhedron, die.reading, size, spec.shaping)
    if (depth := spec.art.plain.depth_mm) == "usual":
        depth = usual_depth(blank.size_mm, {slot.room for slot in slots(blank, die.reading)})
    return blank, in_panels(slots(blank, die.reading), spec.art, depth), depth


def _marks(
    die: Die, spec: DieSpec, blank: Blank, places: Sequence[Slot], depth: float
) -> list[tuple[Slot, Frame, list[Mark]]]:
    """Each slot's marks in the slot's frame, with the frame in which they are upright."""
    art, motifs = spec.art, Motifs()
    every = inscriptions(die, art, places, depth)
    drawn = motifs_of(every, die, art, motifs)
    counts = {
        each: pips
        for each in every
        if isinstance(pips := each.element.content, Pips) and pips.count
    }
    sized = art.numeral_height_mm or art.tallest_numeral_mm < inf
    with blaming_depth([*drawn, *counts], blank, die.reading, art):
        fits = fits_of(drawn, art, depth, motifs.digit_height(art) if sized else 1)
        dotted = spots(counts, art, blank.size_mm)
    headrooms = {each: headroom(each, drawn[each], fits[each], art) for each in drawn}
    require_inside(headrooms | {each: placed.headroom for each, placed in dotted.items()}, art)

    found = braille_marks(every, die, spec)
    for each, motif in drawn.items():
        upright = each.slot.frame.turned(fits[each].axes)
        found.append((each.slot, upright, [*engravings(each, motif, fits[each], art)]))
    for each, placed in dotted.items():
        found.append((each.slot, each.slot.frame, pip_marks(each, placed, art, motifs)))
    return found
