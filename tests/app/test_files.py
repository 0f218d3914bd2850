import resource
import signal

import pytest

from app.files import text_of, write_whole
from mazegap import MazegapError

TEXT = "Student,ID\r\n“Müller, José” – Zoë,1\r\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_text_reads_alike_however_windows_saved_it(encoding):
    assert text_of(TEXT.encode(encoding), "marks.csv") == TEXT


def test_another_code_page_is_refused_by_name():
    with pytest.raises(MazegapError, match=r"marks\.csv is not UTF-8"):
        text_of("姓名,ID\n张伟,1\n李娜,2\n".encode("gbk"), "marks.csv")


def test_a_write_that_fails_leaves_the_old_file_and_nothing_else(tmp_path):
    (file := tmp_path / "marks.csv").write_text("old")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    handler = signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (2**24, limits[1]))
    try:
        with pytest.raises(OSError, match=r"marks\.csv"):
            write_whole(file, bytes(2**24 + 1))
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)
    assert list(tmp_path.iterdir()) == [file] and file.read_text() == "old"


def test_a_link_and_a_private_file_stay_so(tmp_path):
    (file := tmp_path / "marks.csv").touch(0o600)
    (link := tmp_path / "link.csv").symlink_to(file)
    write_whole(link, "é\n")
    assert link.is_symlink() and file.read_bytes() == "é\n".encode()
    assert file.stat().st_mode & 0o777 == 0o600
