"""From a Spec to checked dice, in memory."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from operator import call
from typing import TYPE_CHECKING

from msgspec.structs import replace

from fab.art import design_die, require_drawable, styled_as_set, with_fineness
from fab.art.too_fine import too_fine
from fab.errors import BadInput, FabError, Unmet, under_key
from fab.geometry.mesh import engrave
from fab.making.filling import with_open_marks
from fab.making.master import master_mesh, master_notes
from fab.making.plates import plate_notes
from fab.model import (
    BuiltDie,
    BuiltSet,
    Check,
    Die,
    DieSpec,
    Figures,
    Output,
    Part,
    Solved,
    Spec,
    value_order,
)
from fab.pipeline.numbering import solve_set
from fab.pipeline.originals import LoadedOriginals
from fab.pipeline.remedies import proven
from fab.pipeline.stopping import require_passed
from fab.pipeline.together import goal_checks, head_to_head
from fab.pipeline.writing import load_picture_writers
from fab.progress import Progress, silent
from fab.tolerances import BALANCE_MM
from fab.verify import check_die, check_master, check_values, read_back

if TYPE_CHECKING:
    from fab.pipeline.second_core import SecondCore

_LEAST_SEEN_MM = 0.1
_SITES_WORTH_SHARING = 20


def make_set(
    spec: Spec,
    progress: Progress = silent,
    solve: Callable[[Spec, Progress], Solved] = solve_set,
    make: Callable[..., BuiltDie] | None = None,
    spare: "SecondCore | None" = None,
) -> BuiltSet:
    """Solve, model and check the dice, and gather every note on them.

    `solve` and `make` stand in for `solve_set` and `make_die`, where results are remembered.
    `spare` makes some of the dice, and searches for the nets while it has none to make.
    """
    with spec.origins.blamed():
        if spare and "pdf" in spec.output.formats:
            spare.meanwhile([partial(_search_for_net, die, spec.output) for die in spec.dice])
        # A fault must show before a long search, and a symbol's is no one die's. Other pictures
        # are traced while the second core makes dice.
        if spec.goal or any(die.numbering.goal or die.art.symbols for die in spec.dice):
            require_drawable(spec.dice)
        solved = solve(spec, progress)
        _require_labels_used(spec, solved.dice)
        spec = replace(spec, dice=styled_as_set(spec.dice, solved.dice))
        dice = _make_dice(spec, solved.dice, progress, make or make_die, spare)
        require_drawable(spec.dice)
        read = [die.design.die for die in dice]
        total, checks = goal_checks(spec, read)
        with under_key("together"):
            require_passed(checks)
        checks.append(check_values(spec, [die.design for die in dice]))
        require_passed(checks)
    notes = spec.notes + solved.notes + master_notes(die.design for die in dice)
    notes += plate_notes(dice, spec.output) if "3mf" in spec.output.formats else ()
    rivals = head_to_head(spec, read)
    built = BuiltSet(spec, tuple(dice), solved.choices, total, tuple(checks), notes, rivals)
    if "mould" in spec.output.formats:
        from fab.pipeline.moulding import with_moulds

        progress("Making the mould", 1)
        return with_moulds(built)
    return built


def _search_for_net(die: DieSpec, output: Output) -> None:
    from fab.paper.sheets import search_ahead

    search_ahead(die, output)


def _make_dice(
    spec: Spec,
    dice: Sequence[Die],
    progress: Progress,
    make: Callable[..., BuiltDie],
    spare: "SecondCore | None",
) -> list[BuiltDie]:
    """Where a shared key is too large, the remedy is that of the die that allows the least."""
    built: dict[str, BuiltDie] = {}
    too_large: list[Unmet] = []
    make = partial(make, output=spec.output)
    # Dice with pictures come first and stay in this process, so that each is traced once.
    pairs = sorted(zip(spec.dice, dice), key=lambda pair: not pair[0].art.has_pictures)
    jobs = [partial(_made_or_refused, make, *pair) for pair in pairs]
    kept = max(1, sum(wanted.art.has_pictures for wanted in spec.dice))
    is_much = sum(len(die.values) for _, die in pairs[kept:]) >= _SITES_WORTH_SHARING
    idle = partial(load_picture_writers, spec.output.formats)
    outcomes = spare.shared(jobs, kept, idle) if spare and is_much else map(call, jobs)
    for done, (_, die) in enumerate(pairs):
        progress(f"Modelling {die.name}", done / len(dice))
        match next(outcomes):
            case BuiltDie() as made:
                built[die.name] = made
            case Unmet() as error:
                if shared := spec.origins.find(error.key).table == "every_die":
                    error.cause = f"on {die.name}, {error.cause}"
                if shared and error.most is not None:
                    too_large.append(error)
                elif not too_large:
                    raise proven(error, spec, dice, make)
            case refusal:
                raise refusal
    if too_large:
        first = spec.origins.find(too_large[0].key)
        same_key = [error for error in too_large if spec.origins.find(error.key) == first]
        raise proven(min(same_key, key=lambda error: error.most or 0), spec, dice, make)
    return [built[die.name] for die in dice]


def _made_or_refused(
    make: Callable[..., BuiltDie], wanted: DieSpec, die: Die
) -> BuiltDie | FabError:
    try:
        with under_key(f"dice.{die.name}"):
            return make(wanted, die)
    except FabError as error:
        return error


def make_die(wanted: DieSpec, die: Die, output: Output) -> BuiltDie:
    making = wanted.making
    design = design_die(die, wanted)
    if making.balance_mass:
        from fab.geometry.balance import balanced

        design = balanced(design)
    design = with_fineness(design)
    parts, filling_notes = with_open_marks(design, engrave(design), output)
    checks, figures, showings = check_die(design, parts)
    require_passed(checks)
    read, read_checks = read_back(design, showings, LoadedOriginals(), wanted.numbering.goal)
    design, checks = replace(design, die=read), (*checks, *read_checks)
    require_passed(checks)
    if making.balance_mass:
        checks += (_balance(figures),)
    master = master_mesh(design, parts[0].mesh)
    if making.has_fins_or_bumpers:
        checks += (check_master(master),)
        require_passed(checks)
    notes = (*die.solid.notes, *die.notes, *filling_notes, *too_fine(design, wanted, output))
    if wanted.shaping.round_corners and design.blank.trimmed_mm < _LEAST_SEEN_MM:
        notes += (f"round_corners takes under {_LEAST_SEEN_MM} mm off it, which will hardly show.",)
    return BuiltDie(design, (*parts, Part("master", design.color, master)), checks, figures, notes)


def _balance(figures: Figures) -> Check:
    worst = max(figures.off_centre_open_um or 0, figures.off_centre_inked_um or 0)
    off = f"{worst:.2f} µm from the centre"
    if worst > 1000 * BALANCE_MM:
        raise Unmet(
            f"with printable marks the centre of mass comes no nearer than {off}",
            "Nothing was written. Make the die larger or its marks more alike, or leave it out",
            key="balance_mass",
        )
    return Check("balance", True, f"the centre of mass is {off}")


def _require_labels_used(spec: Spec, dice: Iterable[Die]) -> None:
    """A label in `[every_die]` need match on only one die."""
    used, unused = set(), []
    for wanted, die in zip(spec.dice, dice):
        shown = {wanted.art.label_name(die, value) for value in die.values}
        for name in wanted.art.labels:
            table = spec.origins.find(f"dice.{die.name}.labels.{name}").table
            if name in shown:
                used.add((table, name))
            else:
                unused.append((table, name, die))
    for table, name, die in unused:
        if (table, name) not in used:
            values = ", ".join(map(str, sorted(dict.fromkeys(die.values), key=value_order)))
            raise BadInput(
                f'no face has the value "{name}"',
                f"Label one of {values[:200]}",
                key=f"dice.{die.name}.labels.{name}",
            )
