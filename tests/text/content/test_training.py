import json
import subprocess
import sys
from pathlib import Path

from nightcrawl.text.content.check import assess
from nightcrawl.text.content.classifier import Model, shipped_model

TRAIN = Path(__file__).parents[3] / "training" / "train.py"
NOTICE = "Quokka wombat numbat, says the kookaburra."


def test_training_learns_a_new_wording_from_the_captures_it_is_given(tmp_path):
    pages = [("error_page", f"{NOTICE} Gate {n}.") for n in range(10)]
    pages += [("genuine", f"Berth {n} takes boats of up to {n + 9} metres, and has power.") for n in range(10)]
    records = [{"label": label, "title": "", "text": text, "group": text} for label, text in pages]
    captures, output = tmp_path / "captures.jsonl", tmp_path / "weights.json"
    captures.write_text("\n".join(map(json.dumps, records)), encoding="utf-8")
    command = [sys.executable, TRAIN, captures, "--output", output, "--folds", "2"]
    said = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert "captured: bad pages caught 10 of 10" in said
    model = Model(**json.loads(output.read_bytes()))
    assert assess("", NOTICE, model)[0] > max(model.threshold, assess("", NOTICE, shipped_model())[0])
    assert model.measures.keys() == shipped_model().measures.keys(), "the features have changed: train again"
