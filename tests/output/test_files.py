import errno
import os
import stat
import subprocess
import sys

import pytest

from nightcrawl.errors import OutputError
from nightcrawl.output import files
from nightcrawl.output.files import check_writable, replacing

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions and links")


def write(path, data=b"new"):
    with replacing(path) as file:
        file.write(data)


def test_missing_folders_are_made(tmp_path):
    write(tmp_path / "a" / "b" / "out.csv")
    assert [path.read_bytes() for path in (tmp_path / "a" / "b").iterdir()] == [b"new"]


def test_the_old_file_stands_until_the_new_one_is_whole(tmp_path):
    path = tmp_path / "out.csv"
    path.write_bytes(b"old")
    with replacing(path) as file:
        file.write(b"new")
        file.flush()
        assert path.read_bytes() == b"old"
    assert path.read_bytes() == b"new"


@pytest.mark.parametrize(
    ("fault", "raised", "words"),
    [
        (OSError(errno.ENOSPC, "No space left on device"), OutputError, r"out\.csv.*No space left.*Free some space"),
        (KeyboardInterrupt(), KeyboardInterrupt, None),
    ],
)
def test_a_failure_keeps_the_old_file_and_leaves_no_other(tmp_path, fault, raised, words):
    path = tmp_path / "out.csv"
    path.write_bytes(b"old")
    with pytest.raises(raised, match=words), replacing(path) as file:
        file.write(b"half")
        raise fault
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [b"old"]


@posix_only
def test_a_new_file_gets_the_usual_permissions_and_a_replaced_one_keeps_its_own(tmp_path):
    usual, path = tmp_path / "usual", tmp_path / "out.csv"
    usual.touch()
    write(path)
    assert path.stat().st_mode == usual.stat().st_mode
    path.chmod(0o640)
    write(path)
    assert stat.S_IMODE(path.stat().st_mode) == 0o640


@posix_only
def test_a_symlink_is_followed(tmp_path):
    link, target = tmp_path / "latest.csv", tmp_path / "store" / "night.csv"
    link.symlink_to(target)
    write(link)
    assert link.is_symlink() and target.read_bytes() == b"new"


def test_checking_a_good_path_leaves_nothing_behind(tmp_path):
    check_writable(tmp_path / "a" / "b" / "out.csv")
    assert list(tmp_path.iterdir()) == []


@posix_only
@pytest.mark.parametrize("attempt", [check_writable, write])
@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("folder.csv", "it is a folder"),
        ("file/below/out.csv", "needs a folder"),
        ("pipe.csv", "not an ordinary file"),
        (f"missing/{'x' * 300}.csv", "shorter name"),
    ],
    ids=["folder", "file", "pipe", "long"],
)
def test_a_path_that_cannot_take_a_file_is_named_with_its_cause(tmp_path, attempt, name, words):
    (tmp_path / "folder.csv").mkdir()
    (tmp_path / "file").touch()
    os.mkfifo(tmp_path / "pipe.csv")
    with pytest.raises(OutputError, match=words):
        attempt(tmp_path / name)
    assert not list(tmp_path.rglob("*.tmp"))


@pytest.mark.skipif(os.name != "posix" or os.geteuid() == 0, reason="permissions do not bind root")
@pytest.mark.parametrize("attempt", [check_writable, write])
def test_what_is_read_only_is_refused(tmp_path, attempt):
    (tmp_path / "closed").mkdir(0o555)
    (tmp_path / "kept.csv").touch(0o444)
    with pytest.raises(OutputError, match="permissions"):
        attempt(tmp_path / "closed" / "below" / "out.csv")
    with pytest.raises(OutputError, match="read-only"):
        attempt(tmp_path / "kept.csv")


def hold_open(monkeypatch, path, tries):
    """Windows refuses to replace a file that Excel has open."""
    replace, left = os.replace, iter(range(tries))

    def refusing(source, target):
        if str(target) == str(path) and next(left, None) is not None:
            raise PermissionError(errno.EACCES, "Access is denied")
        replace(source, target)

    monkeypatch.setattr(os, "replace", refusing)
    monkeypatch.setattr(files, "_PAUSES", (0, 0, 0))


def test_a_file_that_is_open_for_a_moment_is_tried_again(tmp_path, monkeypatch):
    write(tmp_path / "out.csv", b"old")
    hold_open(monkeypatch, tmp_path / "out.csv", tries=2)
    write(tmp_path / "out.csv")
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [b"new"]


def test_a_file_that_stays_open_gets_a_second_name(tmp_path, monkeypatch):
    write(tmp_path / "out.csv", b"old")
    write(tmp_path / "out.2.csv", b"other")
    hold_open(monkeypatch, tmp_path / "out.csv", tries=100)
    with pytest.raises(OutputError, match=r"open in another program.*out\.3\.csv"):
        write(tmp_path / "out.csv")
    found = {each.name: each.read_bytes() for each in tmp_path.iterdir()}
    assert found == {"out.csv": b"old", "out.2.csv": b"other", "out.3.csv": b"new"}


@posix_only
def test_what_a_kill_left_is_swept_and_a_live_draft_is_not(tmp_path):
    program = """
import os, pathlib, sys
from nightcrawl.output import files
from nightcrawl.output.files import replacing
with replacing(pathlib.Path(sys.argv[1])) as file:
    file.write(b"half")
    os.kill(os.getpid(), 9)
"""
    subprocess.run([sys.executable, "-c", program, tmp_path / "killed.csv"], check=False)
    (left,) = tmp_path.iterdir()
    with replacing(tmp_path / "slow.csv") as file:
        assert not left.exists()
        write(tmp_path / "quick.csv")
        file.write(b"whole")
    assert sorted(each.name for each in tmp_path.iterdir()) == ["quick.csv", "slow.csv"]


def left_over(folder, name, *, is_old, contents=("draft",)):
    path = folder / f".nightcrawl-{name}.tmp"
    path.mkdir()
    for each in contents:
        (path / each).touch()
    for each in (path, *path.iterdir()) if is_old else ():
        os.utime(each, (0, 0))
    return path


def test_a_folder_that_may_be_about_to_be_locked_is_swept_only_once_it_is_old(tmp_path):
    old, new = (left_over(tmp_path, 12 * digit, is_old=digit == "0", contents=()) for digit in "01")
    unrelated = left_over(tmp_path, "notes", is_old=True)
    write(tmp_path / "out.csv")
    assert [path.exists() for path in (old, new, unrelated)] == [False, True, True]


@posix_only
def test_where_files_cannot_be_locked_they_are_still_written_and_age_tells_what_is_left_over(tmp_path, monkeypatch):
    def refuse(*_):
        raise OSError(errno.ENOLCK, "No locks available")

    monkeypatch.setattr("fcntl.flock", refuse)
    left_over(tmp_path, 12 * "0", is_old=True)
    recent = left_over(tmp_path, 12 * "1", is_old=False)
    write(tmp_path / "out.csv")
    assert sorted(tmp_path.iterdir()) == [recent, tmp_path / "out.csv"]
