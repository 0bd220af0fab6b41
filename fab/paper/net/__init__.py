"""A polyhedron as paper: its faces and glue tabs laid out on pages."""

from fab.paper.net.flat import PageArea, xy
from fab.paper.net.unfolding import Cutout, FaceTooLarge, Net, Seam, unfold
