"""Pours a mould from its written base, wall and masters, and measures the silicone.

It takes nothing from the build but those STLs and the JSON's matrices. The masters must have been
written with no fins or bumpers.
"""

import json
from itertools import combinations, permutations

import numpy as np
import shapely
import trimesh
from manifold3d import Manifold, OpType
from scipy.spatial import cKDTree

from fab.model import file_stem
from tests.judges.meshes import as_manifold, as_trimesh

UP, DOWN = (0, 0, 1), (0, 0, -1)
BELOW_RIM_MM = 2
"""Where the instructions say to stop pouring."""
SEEP_MM = 0.002
"""Silicone does not enter a gap this fine."""
SAMPLE_MM = 1.0


def complaints(folder, name, silicone_mm=8, lid_mm=10):
    figures = json.loads((folder / f"{name}.json").read_text(encoding="utf-8"))["mould"]
    found, totals = [], np.zeros(2)
    for housing in figures["housings"]:
        base, wall = (trimesh.load_mesh(folder / housing[part]) for part in ("base", "wall"))
        masters = {
            die: trimesh.load_mesh(folder / f"{file_stem(die)}.stl").apply_transform(
                figures["places"][die]
            )
            for die in housing["dice"]
        }
        faults, silicone = pour(base, wall, masters, silicone_mm, lid_mm)
        found += [f"{housing['base']}: {fault}" for fault in faults]
        totals += silicone, sum(master.volume for master in masters.values())
    stated = figures["silicone_ml"], figures["resin_ml"]
    if not found and not np.allclose(totals / 1000, stated, rtol=0.005, atol=0.06):
        found.append(f"{name}: it takes {totals / 1000} ml, not {stated}")
    return found


def pour(base_mesh, wall_mesh, masters, silicone_mm, lid_mm):
    """The faults, and the volume of body and lid."""
    base, wall = as_manifold(base_mesh), as_manifold(wall_mesh)
    level = base_mesh.face_normals[:, 2] > 0.9999
    heights = base_mesh.triangles_center[level, 2].round(4)
    areas = {z: base_mesh.area_faces[level][heights == z].sum() for z in sorted(set(heights))}
    # The wall is lowered until it rests, and the platform is the highest level that fills it.
    seat = next(z for z in areas if (wall.translate((0, 0, z + SEEP_MM)) ^ base).is_empty())
    within = (wall.hull() - wall).slice(wall.bounding_box()[5] / 4).area()
    floor = max((z for z in areas if base.slice(z - SEEP_MM).area() > 0.9 * within), default=seat)
    wall = wall.translate((0, 0, seat))
    foot = wall.slice(seat + SEEP_MM)
    if foot.num_contour() != 2 or (foot - base.slice(seat - SEEP_MM)).area():
        return ["the wall leaks"], 0
    if any((wall.translate((0, 0, z)) ^ base).volume() > 1 for z in np.arange(0.5, floor, 2)):
        return ["the wall does not lift off"], 0

    inside, fill = wall.hull() - wall, wall.bounding_box()[5] - BELOW_RIM_MM
    solids = [as_manifold(master).translate((0, 0, -SEEP_MM)) for master in masters.values()]
    everything = Manifold.batch_boolean(solids, OpType.Add)
    above = inside.trim_by_plane(UP, floor + SEEP_MM).trim_by_plane(DOWN, -fill)
    body = above - base - everything
    # The lid takes the base's place, under the turned-over body.
    bumps = base.trim_by_plane(UP, floor + SEEP_MM)
    lid = inside.trim_by_plane(UP, seat + BELOW_RIM_MM).trim_by_plane(DOWN, -floor - 2 * SEEP_MM)
    lid += bumps

    faults = []
    if floor - seat - BELOW_RIM_MM < lid_mm - SEEP_MM:
        faults.append("the wall is too low for the lid")
    # Silicone cannot reach the marks on the face that is stuck down, nor the air in them.
    main = max(body.decompose(), key=Manifold.volume)
    hollows = [each.hull() for each in (above - main).decompose() if each.volume() > 1]
    keys = [bump for bump in bumps.decompose() if (bump ^ everything).is_empty()]
    if main.genus() or len(hollows) != len(masters) + len(keys):
        faults.append("the cavities are not apart, or not open")
    for name, master in masters.items():
        faults += [f"{name} {fault}" for fault in opening_faults(master, base, bumps)]
    cavities = [master.convex_hull for master in masters.values()]
    if (thinnest := thinnest_mm(cavities, bumps, wall, fill)) < silicone_mm:
        faults.append(f"the silicone is {thinnest:.2f} mm thick")
    if (ways := ways_to_seat(keys)) != 1:
        faults.append(f"the lid fits {ways} ways")
    return faults, main.volume() + lid.volume() + (body - main).volume()


def opening_faults(master, base, bumps):
    """The silicone's opening is the pedestal's top, which must be just the master's lowest face."""
    bottom = master.bounds[0, 2]
    face = shapely.convex_hull(
        shapely.multipoints(master.vertices[master.vertices[:, 2] < bottom + 1e-4, :2])
    )
    tops = [shapely.Polygon(ring) for ring in base.slice(bottom - SEEP_MM).to_polygons()]
    if face.area < 0.5 or not any(face.hausdorff_distance(top) < 0.02 for top in tops):
        yield "is not open at one face"
    elif (as_manifold(master).translate((0, 0, SEEP_MM)) ^ bumps).volume():
        yield "runs into the base"


def thinnest_mm(cavities, bumps, wall, fill):
    """Between points spread over every surface. A pedestal goes with the master on it."""

    def spread(mesh):
        points, _ = trimesh.remesh.subdivide_to_size(mesh.vertices, mesh.faces, SAMPLE_MM, 12)
        return points

    groups = [spread(each) for each in cavities]
    for bump in map(as_trimesh, bumps.decompose()):
        points = spread(bump)
        top = points[points[:, 2] > bump.bounds[1, 2] - SEEP_MM].mean(axis=0)
        above = [n for n, each in enumerate(cavities) if covers(each, top)]
        if above:
            groups[above[0]] = np.concatenate([groups[above[0]], points])
        else:
            groups.append(points)
    trees = [cKDTree(points) for points in groups]
    gaps = [
        trees[a].query(groups[b], distance_upper_bound=12)[0].min()
        for a, b in combinations(range(len(groups)), 2)
    ]
    # The space within the wall is convex, so the nearest of its planes is the nearest wall.
    inner = as_trimesh((wall.hull() - wall).trim_by_plane(UP, 4).trim_by_plane(DOWN, -fill).hull())
    sides = (inner.face_normals[:, 2] > -0.9) & (inner.area_faces > 1)
    normals, points = inner.face_normals[sides], np.concatenate(groups)
    offsets = (normals * inner.triangles_center[sides]).sum(axis=1)
    return min(*gaps, (offsets - (points @ normals.T).max(axis=0)).min())


def covers(hull, point):
    planes = ((point - hull.triangles_center) * hull.face_normals).sum(axis=1)
    return planes[hull.area_faces > 1e-3].max() < 0.01


def ways_to_seat(keys):
    """Lays the first two keys over each pair of dimples, and sees whether all then go in."""
    if len(keys) < 2:
        return np.inf
    centres = [complex(*np.reshape(key.bounding_box(), (2, 3)).mean(axis=0)[:2]) for key in keys]
    together, ways = Manifold.batch_boolean(keys, OpType.Add), 0
    for first, second in permutations(centres, 2):
        degrees = np.angle((second - first) / (centres[1] - centres[0]), deg=True)
        laid = together.translate((-centres[0].real, -centres[0].imag, 0)).rotate((0, 0, degrees))
        proud = laid.translate((first.real, first.imag, 0)) - together
        ways += proud.volume() < 0.05 * together.volume()
    return ways
