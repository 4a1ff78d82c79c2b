import json
import subprocess
import sys
from pathlib import Path

import pytest

from nightcrawl.text.content.check import assess
from nightcrawl.text.content.classifier import WEIGHTS, read_classifier, shipped_classifier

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
    assert "captured, english: bad pages caught 10 of 10" in said
    margin, _ = assess("", NOTICE, read_classifier(output.read_text(encoding="utf-8")))
    assert margin > max(0, assess("", NOTICE, shipped_classifier())[0])


def fingerprint(before=""):
    script = f"from nightcrawl.text import data; import fingerprint; {before}\nprint(fingerprint.fingerprint())"
    return subprocess.check_output([sys.executable, "-c", script], cwd=TRAIN.parent, text=True).strip()


def test_the_weights_were_trained_on_todays_wordings_and_features():
    assert fingerprint() == json.loads(WEIGHTS.read_bytes())["fingerprint"], "train again: see docs/content-check.md"


@pytest.mark.parametrize(
    "change",
    [
        "data.table('notices_english')['notices']['ERROR'] += 'quokka'",
        "from nightcrawl.text.content import features; features.is_teaser = lambda page: False",
    ],
    ids=["a wording that no written page has", "a rule"],
)
def test_a_change_to_the_check_makes_the_weights_stale(change):
    assert fingerprint(change) != json.loads(WEIGHTS.read_bytes())["fingerprint"]
