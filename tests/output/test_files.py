import errno
import os
import stat

import pytest

from nightcrawl.errors import OutputError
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
