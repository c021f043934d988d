import gzip
import json
import tracemalloc

import pytest

from readagent.errors import InputError
from tests.webagent.evals.mind2web_data import save, save_parquet, step, task
from webagent.evals.mind2web_files import Label, read_items, read_steps

TASKS = [task("a", step(["10"], "TYPE", "Zürich"), step(["13", "14"])), task("b", step([]))]


def test_every_format_gives_the_same_steps(tmp_path):
    plain = save(tmp_path / "all.json", *TASKS)
    steps = list(read_steps([plain]))
    assert [one.label for one in steps[:2]] == [
        Label(("10",), "TYPE", "Zürich"),
        Label(("13", "14"), "CLICK", ""),
    ]
    assert [one.observation.history for one in steps] == [(), ("[button] deed 0 of a -> CLICK",), ()]
    assert steps[0].observation.unshown == {"30"}

    (zipped := tmp_path / "all.json.gz").write_bytes(gzip.compress(plain.read_bytes()))
    (windows := tmp_path / "bom.json").write_text("\n" + plain.read_text(), "utf-8-sig", newline="\r\n")
    for number, one in enumerate(TASKS):
        save(tmp_path / "shards" / f"part_{number}.json", one)
    (tmp_path / "shards" / "._part_0.json").write_bytes(b"\0 left by macOS")
    for path in (zipped, windows, tmp_path / "shards", save_parquet(tmp_path / "all.parquet", *TASKS)):
        assert list(read_steps([path])) == steps


@pytest.mark.parametrize(
    ("name", "split"),
    [
        ("test_domain/0.json", "test_domain"),
        ("data/test_task-00000-of-00005.json", "test_task"),
        ("train/train_3.json", "train"),
        ("data/constraints.json", "other"),
    ],
)
def test_the_split_is_named_by_the_file_or_its_folder(tmp_path, name, split):
    assert next(read_steps([save(tmp_path / name, *TASKS)])).split == split


WHOLE = json.dumps(TASKS).encode()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (WHOLE[:-200], "record 2: cut short"),
        (WHOLE[:-1], "record 3: cut short"),
        (gzip.compress(WHOLE)[:-40], r"record \d: cut short"),
        (b"PAR1 and no more", "row 1: cut short"),
        (b"", "record 1: expected a JSON list"),
        (b'{"a": 1}', "record 1: expected a JSON list"),
        (b"[1]", "record 1: expected an object"),
        (WHOLE.replace(b"cleaned_html", b"html"), "record 1, action 1: cleaned_html"),
        (WHOLE.replace(b'"op": "TYPE"', b'"op": "DRAG"'), "record 1, action 1: operation.op"),
        (json.dumps(TASKS * 2).encode(), "record 3, action 1: the step a_a0 has been read already"),
    ],
    ids=range(10),
)
def test_a_bad_file_is_named_with_its_record(tmp_path, content, message):
    (path := tmp_path / "bad.json").write_bytes(content)
    with pytest.raises(InputError, match=f"bad.json, {message}"):
        list(read_items([path]))


def test_memory_grows_with_neither_the_file_nor_a_tasks_raw_html(tmp_path):
    big = step(["10"]) | {"raw_html": "x" * 1_000_000}
    path = save(tmp_path / "big.json", *(task(f"t{n}", *[big] * 50) for n in range(2)))
    tracemalloc.start()
    count = sum(1 for _ in read_steps([path]))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert count == 100 and peak < path.stat().st_size / 3
