import os
import shutil
import socket
import subprocess
import sys
from contextlib import closing

import numpy as np
import pytest

from readagent import Settings
from readagent.cache import Cache
from readagent.errors import SetupError
from readagent.models.encoder import load_encoder
from readagent.models.hub import find_model_file
from tests.commands import run
from tests.readagent.texts import FACT, QUESTION, story


def test_a_vector_depends_on_its_text_alone():
    encoder = load_encoder(Settings().encoder)
    car, automobile, soup, *_ = encoder.embed(["car", "automobile", "soup", "", "word " * 900], Cache())
    assert car @ automobile > car @ soup + 0.3
    assert np.array_equal(car, encoder.embed(["car"], Cache())[0])


def test_onnxruntime_is_imported_with_its_telemetry_off(tmp_path):
    """A stand-in is imported in its place, so that a failure sends nothing."""
    (tmp_path / "onnxruntime.py").write_text(
        "import os\nInferenceSession = None\nassert os.environ['ORT_DISABLE_TELEMETRY'] == '1'"
    )
    program = [sys.executable, "-c", "import readagent.models.runtime"]
    subprocess.run(program, cwd=tmp_path, env=os.environ | {"ORT_DISABLE_TELEMETRY": "0"}, check=True)


def test_a_local_model_leaves_no_device_id_where_there_is_no_network(tmp_path):
    if not shutil.which("unshare") or subprocess.run(["unshare", "-rn", "true"]).returncode:
        pytest.skip("no network namespace can be made here")
    weights = find_model_file(Settings().encoder, ["onnx/model_quantized.onnx"])
    program = f"from readagent.models.runtime import load_onnx; load_onnx({str(weights)!r})"
    home = {"HOME": str(tmp_path), "XDG_CACHE_HOME": str(tmp_path), "ORT_DISABLE_TELEMETRY": "0"}
    subprocess.run(["unshare", "-rn", sys.executable, "-c", program], env=os.environ | home, check=True)
    assert not list(tmp_path.iterdir())


@pytest.fixture
def no_hub(monkeypatch, tmp_path):
    monkeypatch.setenv("HF_HOME", str(tmp_path / "empty"))
    monkeypatch.delenv("HF_HUB_CACHE", raising=False)
    with closing(socket.socket()) as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{deaf.getsockname()[1]}")
        yield


@pytest.mark.parametrize("hub", ["down", "failing"])
def test_without_the_hub_it_says_so_and_goes_on(no_hub, site, monkeypatch, hub):
    if hub == "failing":  # this server answers 501 to the hub client's HEAD
        monkeypatch.setenv("HF_ENDPOINT", site.url)
    done = run("readagent", "ask", "-", "-q", QUESTION, input=story())
    assert (done.returncode, FACT in done.stdout) == (0, True)
    [line] = done.stderr.splitlines()  # so no retries either: the hub client reports each
    assert "going on with BM25 alone" in line


def test_a_chosen_encoder_must_load(no_hub, tmp_path):
    done = run("readagent", "ask", "-", "-q", QUESTION, "--encoder", "some/other", input=FACT)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "no encoder 'some/other'" in done.stderr
    for name in ("tokenizer.json", "model.onnx"):
        (tmp_path / name).write_text("damaged")
    with pytest.raises(SetupError, match="cannot load the encoder"):
        load_encoder(str(tmp_path))
