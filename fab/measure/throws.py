"""Throwing a convex body onto a level table in MuJoCo.

Lengths are in units of the cube root of the body's volume, and gravity is 1, so size does not
matter. Each table's settings serve every shape.
"""

import os
from collections.abc import Callable
from typing import Any

import numpy as np
from msgspec import Struct

from fab.arrays import Floats, Ints, cross, unit
from fab.errors import Unmet
from fab.progress import Progress


class Tabletop(Struct, frozen=True):
    """A surface, and the way that a die is thrown onto it."""

    name: str
    friction: float
    damping_ratio: float
    contact_time: float
    """One over the table's angular frequency as a spring."""
    drop: float
    """From the lowest that a corner could hang."""
    speed: float
    roll: float
    """The forward spin that the hand gives it."""
    spin: float
    """The standard deviation of the random spin about each axis."""
    time_step: float


# A gentle roll on a cloth, chosen as the best match to all of Budden's steel bars at once.
FELT = Tabletop("felt", 0.52, 0.7, 0.08, drop=0.1, speed=1.35, roll=1.4, spin=0.8, time_step=0.025)
# A tumbling, bouncing fall onto laminate, matched to five of Hurst and Hyde's pentagonal prisms.
HARD = Tabletop("hard", 0.27, 0.22, 0.08, drop=1.7, speed=1, roll=0.8, spin=2, time_step=0.025)
TABLES = {table.name: table for table in (FELT, HARD)}


class Throwing(Struct, frozen=True):
    table: Tabletop
    throws: int
    seed: int


_STEPS_PER_LOOK = 40
_MOST_LOOKS = 250
_BATCH = 1000
_WORLD = """
<mujoco>
  <size memory="256K"/>
  <option timestep="{step}" gravity="0 0 -1" integrator="implicitfast" tolerance="1e-5"/>
  <default><geom friction="{friction}" solref="{stiffness} {damping}"/></default>
  <asset><mesh name="die" vertex="{points}"/></asset>
  <worldbody>
    <geom type="plane" size="0 0 1"/>
    <body>
      <freejoint/>
      <inertial pos="0 0 0" mass="1" fullinertia="{inertia}"/>
      <geom type="mesh" mesh="die"/>
    </body>
  </worldbody>
</mujoco>
"""
# Columns of MuJoCo's state, after the time. The spin is in the body's own axes.
_HEIGHT, _TURN, _VELOCITY, _SPIN = 3, slice(4, 8), slice(8, 11), slice(11, 14)


class Body(Struct, frozen=True, eq=False):
    """Measured from its centre of mass, in units of its size, with R flats to rest on."""

    points: Floats
    """(V, 3) the corners of its hull."""
    inertia: Floats
    """(3, 3) for a mass of 1."""
    normals: Floats
    """(R, 3)"""
    heights: Floats
    """(R,) of the centre of mass, at rest on each."""
    barriers: Floats
    """(R,) the least height that the centre of mass must pass to leave each."""


def throw(body: Body, throwing: Throwing, progress: Progress) -> Ints:
    """(R,) how many throws end on each flat. Any others came to rest elsewhere, or never."""
    table, throws = throwing.table, throwing.throws
    advance = _engine(body, table)
    random = np.random.default_rng(throwing.seed)
    counts = np.zeros(len(body.normals), dtype=np.int64)
    for thrown in range(0, throws, _BATCH):
        batch = min(_BATCH, throws - thrown)
        states = _launches(body, table, random.normal(size=(batch, 7)))
        for _ in range(_MOST_LOOKS):
            progress("Throwing", (thrown + batch - len(states)) / throws)
            states = advance(states)
            flats, caught = _caught(body, states)
            counts += np.bincount(flats[caught], minlength=len(counts))
            states = states[~caught]
            if not len(states):
                break
    return counts


def _launches(body: Body, table: Tabletop, draws: Floats) -> Floats:
    """Any way up, spinning, and rolling along the table, from (n, 7) normal deviates."""
    states = np.zeros((len(draws), 14))
    states[:, _HEIGHT] = np.linalg.norm(body.points, axis=1).max() + table.drop
    states[:, _TURN] = unit(draws[:, :4])
    states[:, _VELOCITY] = table.speed, 0, 0
    states[:, _SPIN] = table.spin * draws[:, 4:]
    states[:, _SPIN] += _in_body_axes(states, np.array([0, table.roll, 0]))
    return states


def _in_body_axes(states: Floats, vector: Floats) -> Floats:
    """(n, 3) a vector of the table's, turned back by each state's quaternion."""
    w, axis = states[:, _TURN][:, :1], states[:, _TURN][:, 1:]
    swung = 2 * cross(axis, vector)
    return vector - w * swung + cross(axis, swung)


def _caught(body: Body, states: Floats) -> tuple[Ints, np.ndarray]:
    """The flat that each is over, and whether it has too little energy left ever to leave it.

    Stopping there spares the long rattle that changes nothing.
    """
    down = _in_body_axes(states, np.array([0.0, 0.0, -1.0]))
    cosines = down @ body.normals.T
    flats = (cosines / body.heights).argmax(axis=1)
    velocity, spin = states[:, _VELOCITY], states[:, _SPIN]
    motion = (velocity**2 + spin @ body.inertia * spin).sum(axis=1) / 2
    headroom = body.barriers[flats] - motion
    caught = states[:, _HEIGHT] < headroom
    caught &= cosines[np.arange(len(flats)), flats] > (body.heights / body.barriers)[flats]
    # The table is soft, and gives back what the body has sunk into it.
    caught[caught] = (down[caught] @ body.points.T).max(axis=1) < headroom[caught]
    return flats, caught


def _engine(body: Body, table: Tabletop) -> Callable[[Floats], Floats]:
    """A function that runs (n, 14) states on for a moment, each by itself, on all cores."""
    mujoco = _load_mujoco()
    model = mujoco.MjModel.from_xml_string(
        _WORLD.format(
            step=table.time_step,
            friction=table.friction,
            stiffness=-1 / table.contact_time**2,
            damping=-2 * table.damping_ratio / table.contact_time,
            points=" ".join(map(str, body.points.ravel().tolist())),
            inertia=" ".join(map(str, body.inertia[[0, 1, 2, 0, 0, 1], [0, 1, 2, 1, 2, 2]])),
        )
    )
    workspaces = [mujoco.MjData(model) for _ in range(os.cpu_count() or 1)]
    pool = mujoco.rollout.Rollout(nthread=len(workspaces))
    return lambda states: pool.rollout(model, workspaces, states, nstep=_STEPS_PER_LOOK)[0][:, -1]


def _load_mujoco() -> Any:
    # Nothing is drawn, and looking for a display is slow.
    os.environ.setdefault("MUJOCO_GL", "disable")
    try:
        import mujoco.rollout
    except ImportError:
        raise Unmet(
            "finding how often it rests on unlike faces needs MuJoCo",
            'In a clone of fab, run: pip install ".[odds]"',
        ) from None
    return mujoco
