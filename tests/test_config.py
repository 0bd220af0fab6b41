import json
import tomllib

import jsonschema
import pytest

from fab.config import loading
from fab.config.files import examples
from fab.errors import BadInput, FabError

CLEAN = """[together]
rolls_like = "2d6"
[every_die]
shape = "cube"
size_mm = 16
color = "saddlebrown"
min_per_face = 1
[dice.a]
faces = [1, 2, 2, 3, 3, 4]
[dice.b]
layout = "as listed"
"""


def load(tmp_path, text):
    path = tmp_path / "set.toml"
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return loading.load(path)


def meaning(spec):
    dice = [(die.solid.name, die.shaping, die.making, die.numbering) for die in spec.dice]
    return dice, spec.goal.target.distribution


@pytest.mark.parametrize(
    ("clean", "typed"),
    [
        ("[together]", "\ufeff[Together]"),
        ("\n", "\r\n"),
        ('"cube"', '" Cube "'),
        ('"cube"', '"D6"'),
        ("16", "16.0"),
        ("16", '"16"'),
        ("= 1\n", "= 1.0\n"),
        ("2d6", "2D6"),
        ("2d6", "d6 + d6"),
        ("color", "Colour"),
        ("saddlebrown", "Saddle Brown"),
        ("saddlebrown", "#8B4513"),
        ("min_per_face", "min-per-face"),
        ("[1, 2, 2", '["1", 2.0, 2'),
        ("as listed", "As_Listed"),
        ('"2d6"', "{2=1, 3=2, 4=3, 5=4, 6=5, 7=6, 8=5, 9=4, 10=3, 11=2, 12=1}"),
    ],
)
def test_what_people_type_means_the_same(tmp_path, clean, typed):
    assert meaning(load(tmp_path, CLEAN.replace(clean, typed))) == meaning(load(tmp_path, CLEAN))


def test_neighbours_may_be_spelled_either_way(tmp_path):
    spec = load(tmp_path, '[dice.D12]\nread = "Top and Neighbours"\nrolls_like = "d6"')
    assert spec.dice[0].reading.name == "top and neighbors"


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("depth_mm = 0,8", ["decimal comma"]),
        ("color = “red”", ["curly quotes"]),
        ('font = "C:\\Users\\me\\a.ttf"', ["backslash", "single quotes"]),
        ('font = "fonts\\new.ttf"', ["dice.d20.font", "backslash"]),
        ("size_mm = 16mm", ["unit"]),
        ("bumpers = True", ["lower case"]),
        ("color = red", ["needs quotes"]),
        ("size_mm\u00a0= 16", ["no-break"]),
        ("[dice.d20]", ["twice"]),
        ("size = 16", ["dice.d20.size", '"size_mm"']),
        ("colr = 'red'", ['"color"']),
        ("paper = 'A4'", ["[output]"]),
        ("size_mm = -3", ["dice.d20.size_mm", "from 2 to 500"]),
        ("size_mm = nan", ["from 2 to 500"]),
        ("size_mm = 1e9", ["from 2 to 500"]),
        ("size_mm = true", ["true is not allowed"]),
        ("marks = 'pip'", ['"pips"']),
        ("color = 'blakc'", ['"black"']),
        ("shape = 'icosahedran'", ["dice.d20.shape", '"icosahedron"']),
        ("shape = 'd202'", ["202 faces", "200"]),
        ("shape = 'gone.stl'", ["no mesh file"]),
        ("proportions = { length = 2 }", ["no proportion"]),
        ("faces = [1, 2, 3]", ["3 values", "20"]),
        (f"faces = {['reroll'] * 20}", ["every face"]),
        ("faces = [1.5]", ["whole number"]),
        ("rolls_like = 'twenty'", ["dice notation"]),
        ("read = 'top corner'", ["cannot be read"]),
        ("read = 'top edges'", ["rolls_like"]),
        ("opposite_rolls_total = 21", ["rolls_like"]),
        ("labels.20 = { image = 'gone.svg' }", ["dice.d20.labels.20.image", "no image file"]),
        ("labels.20 = { scael = 2 }", ['"scale"']),
        (f"labels.20 = '{'x' * 101}'", ["101 characters"]),
        ('labels.20 = "\\u0007"', ["control character"]),
    ],
)
def test_a_mistake_is_named_with_its_file_and_line(tmp_path, line, words):
    with pytest.raises(BadInput) as caught:
        load(tmp_path, f"# dice\n[dice.d20]\n{line}\n")
    message = str(caught.value)
    assert message.startswith(f"{tmp_path / 'set.toml'}:3: ") and caught.value.remedy
    assert all(word in message for word in words), message


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "no dice"),
        ("[d20]", "[dice.d20]"),
        ("dice = 3", "not a table"),
        ("[dice]\nshape = 'd6'", "not a table"),
        ("[dice.mine]", "no shape"),
        ("[dice.my die]", "needs quotes"),
        ("[dice.d6]\n[dice.D6]", "overwrite"),
        ("[every_die]\nshape='d6'\n[dice.'a/b']\n[dice.a_b]", "overwrite"),
        ("[together]\nallow_standard = false\n[dice.d6]", "rolls_like"),
        ("[dice.cuboctahedron]\nrolls_like = 'd7'", "not all alike"),
        ("[dice.d6]".encode("utf-16"), "UTF-8"),
        ("a = " + "[" * 5000, "nested"),
        ("#" * 1_000_001, "past the limit"),
        ("".join(f"[dice.a{n}]\n" for n in range(201)), "201 dice"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_config_that_is_wrong_as_a_whole(tmp_path, text, words):
    with pytest.raises(BadInput) as caught:
        load(tmp_path, text)
    assert words in str(caught.value)


def test_a_later_error_points_at_the_shared_key(make_set):
    with pytest.raises(FabError) as caught:
        make_set('[dice.d6]\n\n[every_die]\nfont = "Overpas"')
    assert (caught.value.key, caught.value.line) == ("every_die.font", 4)


def test_paths_start_from_the_config_and_may_use_a_tilde(run_fab, tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    folder = tmp_path / "my dés"
    (folder / "art").mkdir(parents=True)
    star = examples()["logo"].with_name("logos") / "star.svg"
    (folder / "art" / "étoile 1.svg").write_bytes(star.read_bytes())
    written = []
    for path in ("art/étoile 1.svg", "art\\étoile 1.svg", "~/my dés/art/étoile 1.svg"):
        (folder / "a.toml").write_text(f"[dice.d6]\nlabels.6 = '{path}'", encoding="utf-8")
        run_fab("build", "~/my dés/a.toml", "--formats", "STL", "--out", "~/there", cwd="/")
        written.append((tmp_path / "there" / "d6.stl").read_bytes())
    assert len(set(written)) == 1


def test_the_schema_accepts_the_examples_and_refuses_mistakes(run_fab):
    schema = jsonschema.Draft202012Validator(json.loads(run_fab("schema").stdout))
    for path in examples().values():
        schema.validate(tomllib.loads(path.read_text(encoding="utf-8")))
    assert schema.is_valid({"dice": {"d6": {"rolls_like": {"1": 2, "2": 1}}}})
    assert not schema.is_valid({"dice": {"d6": {"sise_mm": 3}}})
    assert not schema.is_valid({"dice": {"d6": {"marks": "dots"}}})


@pytest.mark.parametrize(
    ("text", "key", "line"),
    [
        (
            "[every_die]\nsize_mm = 16\n\n[dice.d6]  # red, big\nsize_mm = 9000",
            "dice.d6.size_mm",
            5,
        ),
        ("[dice.d2]\nfaces = [\n'a = b',\n'[c]',\n]\nSize-mm = 1", "dice.d2.size_mm", 6),
        ('[dice."a.b"]\nshape = "d6"\n[every_die]\nread = "top edge"', "every_die.read", 4),
        ("dice.d6.copies = 2\n\ndice.d8 = { copies = 0 }", "dice.d8.copies", 3),
    ],
)
def test_each_key_remembers_its_table_and_line(tmp_path, text, key, line):
    with pytest.raises(BadInput) as caught:
        load(tmp_path, text)
    assert (caught.value.key, caught.value.line) == (key, line)


def test_the_schema_has_nothing_that_taplo_misreads(run_fab):
    assert "prefixItems" not in run_fab("schema").stdout
