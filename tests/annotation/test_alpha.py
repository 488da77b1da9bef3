import krippendorff
import numpy as np
import pytest

from annotation.alpha import alphas

# Krippendorff's worked example with four observers, a row each.
PUBLISHED = [
    "1 2 3 3 2 1 4 1 2 . . .",
    "1 2 3 3 2 2 4 1 2 5 . 3",
    ". 3 3 3 2 3 4 2 2 5 1 .",
    "1 2 3 3 2 4 4 1 2 5 1 .",
]
ROWS = [
    (unit, who, label)
    for who, row in enumerate(PUBLISHED)
    for unit, label in enumerate(row.split())
]


def table(rows, header="comment,annotator,label"):
    return "\n".join([header, *(",".join(map(str, row)) for row in rows)])


def test_the_command_matches_the_published_example_however_the_file_was_saved(iicon, tmp_path):
    plain, saved = tmp_path / "plain.csv", tmp_path / "saved.csv"
    plain.write_text(table(row for row in ROWS if row[2] != "."))
    shouted = table(ROWS).upper().replace(",", ";").replace(";.", ";")
    saved.write_text(f"Labels, March\r\n\r\n{shouted}", encoding="utf-16")
    [found], [again] = (iicon.records("agreement", path) for path in (plain, saved))
    assert (round(found["alpha_ordinal"], 3), round(found["alpha_interval"], 3)) == (0.815, 0.849)
    assert found == again


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (table([(1, "a", 10)]), "line 2: '10' is not a label from -1 to 9"),
        (table([(1, "a", 1), (1, "A", 2)]), "line 3: A has already given"),
        (table([], "comment,who,label"), "lacks annotator"),
    ],
)
def test_the_command_names_what_is_wrong(iicon, tmp_path, content, cause):
    (tmp_path / "labels.csv").write_text(content)
    assert cause in iicon.run("agreement", tmp_path / "labels.csv", status=1).stderr


@pytest.mark.parametrize("seed", range(3))
def test_it_matches_another_implementation(seed):
    rng = np.random.default_rng(seed)
    given = np.clip(rng.integers(-1, 10, 60) + rng.integers(-2, 3, (4, 60)), -1, 9).astype(float)
    given[rng.random(given.shape) < 0.3] = np.nan
    found = alphas([[int(label) for label in unit if not np.isnan(label)] for unit in given.T])
    binary = np.where(np.isnan(given), np.nan, given >= 3)
    for level, data in {"ordinal": given, "interval": given, "binary": binary}.items():
        measure = "nominal" if level == "binary" else level
        assert found[level].value == pytest.approx(
            krippendorff.alpha(data, level_of_measurement=measure)
        )
        assert found[level].interval[0] < found[level].value < found[level].interval[1]


def test_it_is_undefined_without_pairs_or_without_variety():
    assert set(alphas([[3], [4]]).values()) == set(alphas([[0, 0], [0, 0]]).values()) == {None}
    above_the_cut = alphas([[4, 4], [9, 9]])
    assert (above_the_cut["ordinal"].value, above_the_cut["binary"]) == (1, None)
