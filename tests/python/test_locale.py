"""Python sets the process's locale, which must change no result."""

import locale

import meshgauge
import pytest
from scene_writers import tar_of
from shapes import obj


@pytest.mark.parametrize("setting", ["C", "C.UTF-8"])
def test_a_pax_name_keeps_its_bytes(tmp_path, setting):
    # As macOS spells it: the accent is a character of its own, which libarchive would join to its letter.
    name = "cafe\u0301.obj"
    (tmp_path / "a.tar").write_bytes(tar_of({name: obj()}))
    earlier = locale.setlocale(locale.LC_CTYPE)
    locale.setlocale(locale.LC_CTYPE, setting)
    try:
        assert meshgauge.load(tmp_path / "a.tar" / name).stats()["volume"]["signed"] == 24
    finally:
        locale.setlocale(locale.LC_CTYPE, earlier)
