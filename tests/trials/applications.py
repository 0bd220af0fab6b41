"""Opens every example in Cura's application, and slices it in PrusaSlicer.

    python -m tests.trials.applications FOLDER [EXAMPLE ...]

It needs `cura` (version 4) and `xvfb-run`, and tries whichever `prusa-slicer` is first on the PATH.
FOLDER is left with each plate, and a picture of Cura's window showing it.
"""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np

import fab
from fab.pipeline.writing import render
from tests.judges import slicers

EXTRUDERS = 2
"""Of the printer that the probe gives Cura."""


def open_in_cura(plates, home):
    version = subprocess.run(
        ["dpkg-query", "-Wf", "${source:Upstream-Version}", "cura"], capture_output=True, text=True
    ).stdout
    plugins = home / "cura" / ".".join(version.split(".")[:2]) / "plugins"
    probe = Path(__file__).with_name("cura_probe")
    shutil.copytree(probe, plugins / "FabProbe" / "FabProbe", dirs_exist_ok=True)
    homes = {f"XDG_{kind}_HOME": str(home) for kind in ("DATA", "CONFIG", "CACHE")}
    subprocess.run(
        # With no network, so that it looks for no updates and no printers.
        ["unshare", "-rn", "xvfb-run", "-a", "-s", "-screen 0 1400x900x24", "cura"],
        env={"PATH": os.defpath, "HOME": str(home), "FAB_PLATES": str(plates), **homes},
        capture_output=True,
        timeout=900,
    )
    return version


def cura_complaints(path):
    """Cura may move a die across the bed, but each part must keep its place in its die."""
    if not path.with_suffix(".json").exists():
        return ["it was not opened"]
    seen = json.loads(path.with_suffix(".json").read_text(encoding="utf-8"))
    written, found = slicers.read_3mf(path), []
    if len(seen) != len(written):
        return [f"{len(seen)} dice, not {len(written)}"]
    for parts, die in zip(seen, written):
        bounds = np.array([[part["low"], part["high"]] for part in parts])
        wanted = np.array([part.mesh.bounds for part in die.parts])
        shift = (bounds[0, 0] - wanted[0, 0]) * (1, 1, 0)
        if bounds.shape != wanted.shape or np.abs(bounds - shift - wanted).max() > 0.01:
            found.append(f"the parts of {die.name} are out of place")
        for part, own in zip(parts, die.parts):
            # Cura gives a die of one part the default extruder, whatever the file says.
            if parts[1:] and own.extruder <= EXTRUDERS and part["extruder"] != own.extruder - 1:
                found.append(f"{own.name} has the wrong extruder")
            if part["infill"] != 100:
                found.append(f"{own.name} has {part['infill']:g}% infill")
    return found


def prusa_complaints(path):
    found, written = slicers.prusa_complaints(path), slicers.read_3mf(path)
    held = {name: (keys, parts) for name, _, keys, parts in slicers.prusa_objects(path)}
    extruders = max(part.extruder for die in written for part in die.parts)
    tools, _ = slicers.prusa_tools(path, max(2, extruders), walls="arachne")
    for die in written:
        keys, parts = held[die.name]
        if (keys["fill_density"], keys["seam_position"]) != ("100%", "random"):
            found.append(f"{die.name} is not solid, with a random seam")
        if [name for name, _ in parts] != [part.name for part in die.parts]:
            found.append(f"{die.name} has other parts")
        used = [each for label, each in tools.items() if label.split(" id:")[0] == die.name]
        if not used or any(each != {part.extruder - 1 for part in die.parts} for each in used):
            found.append(f"{die.name} is printed with the tools {used}")
    return found


def main(folder, *examples):
    folder = Path(folder).resolve()
    for config in examples().values():
        if config.stem in examples or not examples:
            for name, data in render(fab.make(config).built, ["3mf"]):
                path = folder / ("prusa" if name.endswith(".prusa.3mf") else "cura") / name
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(data)
    prusa = subprocess.run(["prusa-slicer", "--help"], capture_output=True, text=True).stdout
    print("Cura", open_in_cura(folder / "cura", folder / "home"), "and", prusa.split()[0])
    faults = 0
    for kind, judge in (("cura", cura_complaints), ("prusa", prusa_complaints)):
        for path in sorted((folder / kind).glob("*.3mf")):
            found = judge(path)
            faults += len(found)
            print(f"{kind}: {path.name}: {'; '.join(found) or 'as written'}", flush=True)
    return faults


if __name__ == "__main__":
    sys.exit(bool(main(*sys.argv[1:])))
