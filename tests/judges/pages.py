"""Pages as Poppler and librsvg show them. Any warning of theirs fails the test."""

import subprocess
from io import BytesIO

import numpy as np
from PIL import Image

MM_A_POINT = 25.4 / 72


def _run(data, *command):
    done = subprocess.run(command, input=data, capture_output=True, check=True)
    assert not done.stderr
    return done.stdout


def pixels(image):
    return np.array(Image.open(BytesIO(image)).convert("RGB"), dtype=int)


def pdf_pixels(pdf, dpi, *options):
    return pixels(_run(pdf, "pdftoppm", "-r", str(dpi), *options, "-png", "-"))


def svg_pixels(svg, dpi):
    return pixels(_run(svg, "rsvg-convert", "-d", str(dpi), "-p", str(dpi), "-b", "white"))


def pdf_texts(pdf, *options):
    return _run(pdf, "pdftotext", *options, "-", "-").decode().split("\f")[:-1]
