"""Good work is taken however it was packed, and nothing reaches outside its folder."""

import gzip
import io
import os
import stat
import tarfile
import tracemalloc
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from referee.engine.files.errors import InputError
from referee.proxy.bot import MIB
from referee.proxy.intake import BotBuilder, list_submissions, load_environment, pack
from referee.proxy.intake.building.entry_point import Sources
from referee.proxy.intake.errors import Refusal
from referee.proxy.intake.unpacking.archives import read_archive
from referee.proxy.intake.unpacking.files import MAX_BYTES, MAX_FILES, read_files

CLEAN = {
    "run.sh": b"#!/bin/sh\nexec python3 bot.py\n",
    "bot.py": "print('h\u00e9')\n".encode(),
    "data/table.dat": b"1\r\n2\r\n",
}


def zipped(files, compression=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", compression) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def tarred(files, mode="w:gz"):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode=mode) as archive:
        for name, data in files.items():
            member = name if isinstance(name, tarfile.TarInfo) else tarfile.TarInfo(name)
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return buffer.getvalue()


def special(name, kind, target=""):
    member = tarfile.TarInfo(name)
    member.type, member.linkname = kind, target
    return member


def zip_link(name):
    member = zipfile.ZipInfo(name)
    member.external_attr = (stat.S_IFLNK | 0o777) << 16
    return member


def under(top, files=CLEAN):
    return {top + name: data for name, data in files.items()}


def saved_as(encoding):
    return CLEAN | {
        name: CLEAN[name].decode().replace("\n", "\r\n").encode(encoding)
        for name in ("run.sh", "bot.py")
    }


JUNK = {
    "__MACOSX/ada/._bot.py": b"\0\5",
    "ada/.DS_Store": b"\0",
    "ada/.git/HEAD": b"ref",
    "ada/env/pyvenv.cfg": b"",
    "ada/env/lib/six.py": b"",
    zip_link("ada/env/bin/python"): b"/usr/bin/python3",
}
PACKINGS = {
    "flat.zip": zipped(CLEAN),
    "mac.ZIP": zipped(under("ada/") | JUNK),
    "nested.tar.gz": tarred(under("./hw3/final/")),
    "plain.tar": tarred(CLEAN, "w"),
    "small.tar.xz": tarred(CLEAN, "w:xz"),
    "misnamed.zip": tarred(CLEAN),
    "no-suffix": zipped(CLEAN),
    "sources.jar": zipped(CLEAN),
    "backslashes.zip": zipped({n.replace("/", "\\"): d for n, d in under("ada/").items()}),
    "twice.zip": zipped({"upload/ada.tgz": tarred(under("ada/"))}),
    **{f"{e}.zip": zipped(saved_as(e)) for e in ("utf-8", "utf-8-sig", "utf-16", "cp1252")},
}


@pytest.mark.parametrize("name", PACKINGS)
def test_every_packing_gives_the_clean_submission(name, builder, write):
    clean = builder.receive(write(CLEAN))
    packed = builder.receive(write({name: PACKINGS[name]}, "packed") / name)
    assert (packed.failure, packed.digest) == (None, clean.digest)
    assert read_files(packed.folder) == CLEAN
    assert clean.notes == ()


def test_source_is_re_encoded_only_if_its_toolchain_needs_that(builder, write, says):
    text = '#include <stdio.h>\r\nint main() { printf("%d", (int) sizeof "é"); }'
    bots = [
        builder.prepare_folder(write({"bot.c": text.encode(encoding)}, encoding))
        for encoding in ("utf-8", "cp1252", "utf-16")
    ]
    assert len({bot.digest for bot in bots}) == 1
    assert list(map(says, bots)) == ["3", "2", "3"]
    assert [says(builder.unpack(pack(bot))) for bot in bots] == ["3", "2", "3"]


@pytest.mark.parametrize(
    ("name", "text", "encoding", "digest"),
    [
        ("a.c", "// é€’\r\nint main(){}\r\x1a", "cp1252", "3bb1e003bc20"),
        ("a.py", "# é🐝\r\nprint(1)", "utf-16", "b0ce6c5313a9"),
        ("e.py", "", "utf-8-sig", "d07e361daea5"),
        ("a.py", "# 日本語、\r\nprint(1)", "shift_jis", "89ffbc8717bd"),
    ],
)
def test_stored_digests_stay_true(name, text, encoding, digest, builder, write):
    """These were computed by version 1.0, and contests that it began hold such digests."""
    assert builder.receive(write({name: text.encode(encoding)})).digest.startswith(digest)


def test_a_messy_zip_runs_says_what_was_tidied_and_is_left_as_it_was(builder, write, says):
    data = zipped(under("ada/", saved_as("utf-8")) | JUNK)
    folder = write({"Ada L.zip": data})
    bot = builder.prepare_folder(folder / "Ada L.zip")
    assert (bot.name, says(bot)) == ("Ada L", "hé")
    for tidied in ("__MACOSX", "inside ada/", "line ends: bot.py, run.sh"):
        assert tidied in " ".join(bot.notes)
    assert read_files(folder) == {"Ada L.zip": data}


def test_other_content_gives_another_digest(builder, write):
    other = CLEAN | {"data/table.dat": b"1\n2\n"}
    assert builder.receive(write(CLEAN)).digest != builder.receive(write(other, "b")).digest


def test_loose_files_get_their_names_back(builder, write):
    folder = write({"ada_1_2_run-1.sh": CLEAN["run.sh"], "ada_1_3_bot.py": CLEAN["bot.py"]})
    loose = {"run.sh": folder / "ada_1_2_run-1.sh", "bot.py": folder / "ada_1_3_bot.py"}
    submission = builder.receive(loose, "ada")
    assert read_files(submission.folder) == {name: CLEAN[name] for name in loose}
    assert "outside" in builder.receive({"../x": loose["bot.py"]}, "ada").failure


def test_a_report_beside_the_work_does_not_hide_it(builder, write):
    folder = write({"report.pdf": "%PDF", "ada.zip": zipped(under("ada/"))})
    assert read_files(builder.receive(folder).folder) == CLEAN | {"report.pdf": b"%PDF"}


def test_tests_are_found_in_any_case_even_when_there_is_no_bot(builder, write):
    submission = builder.receive(write({"Tests/One.xml": "<ESAC/>"}))
    assert submission.find("tests/one.xml").read_text() == "<ESAC/>"
    assert submission.find("cases") is None
    assert submission.find("../lock") is None
    assert "found no program" in builder.build(submission).failure


def with_password():
    data = bytearray(zipped({"bot.py": b"x"}))
    data[data.index(b"PK\x01\x02") + 8] |= 1
    return bytes(data)


def claiming(size):
    """A zip whose index says that its file has this size."""
    data = bytearray(zipped({"zeros": bytes(MIB)}))
    at = data.index(b"PK\x01\x02") + 24
    data[at : at + 4] = size.to_bytes(4, "little")
    return bytes(data)


REFUSED = {
    "parent.zip": (zipped({"bot.py": b"", "../x": b"x"}), "reaches outside"),
    "parent-in-junk.zip": (zipped({"bot.py": b"", ".git/../../x": b"x"}), "reaches outside"),
    "windows-parent.zip": (zipped({"a\\..\\..\\x": b"x"}), "reaches outside"),
    "drive.zip": (zipped({"C:/x": b"x"}), "reaches outside"),
    "absolute.tgz": (tarred({"/x": b"x"}), "reaches outside"),
    "link.zip": (zipped({zip_link("bot.py"): b"../../x"}), "is a link"),
    "link.tgz": (tarred({special("a", tarfile.SYMTYPE, "/"): b"", "a/x": b"x"}), "is a link"),
    "hard-link.tgz": (tarred({special("a", tarfile.LNKTYPE, "../x"): b""}), "reaches outside"),
    "pipe.tgz": (tarred({special("a", tarfile.FIFOTYPE): b""}), "device or a pipe"),
    "clash.zip": (zipped({"a": b"", "a/b": b""}), "both a file and a folder"),
    "long.zip": (zipped({"a" * 300: b""}), "too long"),
    "huge.zip": (claiming(4_000_000_000), "larger than the limit"),
    "lying.zip": (claiming(10), "damaged"),
    "cut.zip": (zipped(CLEAN)[:-30], "damaged"),
    "cut.tgz": (tarred(CLEAN)[:60], "damaged"),
    "text.zip": (b"print(1)", "damaged"),
    "locked.zip": (with_password(), "password"),
    "bzip2.zip": (zipped(CLEAN, zipfile.ZIP_BZIP2), "compression method"),
    "work.rar": (b"Rar!\x1a\x07", "hand in a .zip"),
    "nothing.zip": (zipped({}), "empty"),
    "only-junk.zip": (zipped({".DS_Store": b""}), "empty"),
    "deep.zip": (zipped({"a.zip": zipped({"b.zip": zipped({"c.zip": zipped(CLEAN)})})}), "nested"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_a_bad_archive_is_refused_and_nothing_is_written(
    name, builder, write, tmp_path, monkeypatch
):
    monkeypatch.setenv("REFEREE_CACHE", str(tmp_path / "cache"))
    data, cause = REFUSED[name]
    path = write({name: data}) / name
    assert cause in builder.prepare_folder(path).failure
    assert sorted(tmp_path.rglob("*")) == [path.parent, path]


def test_ten_gigabytes_of_zeros_are_refused_in_bounded_memory(builder, write):
    header = tarfile.TarInfo("zeros")
    header.size = 10 * 1024 * MIB
    data = gzip.compress(header.tobuf()) + gzip.compress(bytes(16 * MIB)) * 640
    path = write({"bomb.tar.gz": data}) / "bomb.tar.gz"
    tracemalloc.start()
    failure = builder.prepare_folder(path).failure
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert "larger than the limit of 200 MiB" in failure
    assert peak < 1.5 * MAX_BYTES


def test_the_limit_on_size_is_a_setting(tier, write):
    files = {"bot.py": b"1", "model.bin": bytes(3000)}
    for name, data in {"a.zip": zipped(files), "a.tgz": tarred(files)}.items():
        for limit, fits in (("2K", False), ("1M", True)):
            environment = load_environment(write({"e.yml": f"Max_Size: {limit}"}, "e") / "e.yml")
            failure = BotBuilder(tier, environment).receive(write({name: data}) / name).failure
            assert failure is None if fits else "limit of 2 KiB unpacked, which the" in failure


def test_too_many_files_are_refused(builder, write):
    data = zipped(dict.fromkeys(map(str, range(MAX_FILES + 1)), b""), zipfile.ZIP_STORED)
    assert "20,000 files" in builder.prepare_folder(write({"many.zip": data})).failure


@given(st.sampled_from([zipped(CLEAN), tarred(CLEAN, "w")[:2048]]), st.data())
def test_a_damaged_archive_is_refused_or_stays_inside(archive, data):
    damaged = bytearray(archive)
    for _ in range(3):
        damaged[data.draw(st.integers(0, len(archive) - 1))] = data.draw(st.integers(0, 255))
    try:
        files = read_archive("a.zip", bytes(damaged), [])
    except Refusal as refusal:
        assert refusal.reason.isprintable()
    else:
        assert not any(path.startswith("/") or ".." in path.split("/") for path in files)


@pytest.mark.parametrize("target", ["../bob/bot.py", "../bob", "{tmp}/bob/bot.py"])
def test_a_link_out_of_a_folder_is_refused(target, builder, write, tmp_path):
    write({"bot.py": "secret"}, "bob")
    (write(CLEAN) / "theirs").symlink_to(target.format(tmp=tmp_path))
    submission = builder.receive(tmp_path / "ada")
    assert submission.folder is None
    assert "'theirs' is a link" in submission.failure


def test_links_inside_a_folder_become_copies_and_pipes_are_not_opened(builder, write):
    folder = write(CLEAN)
    (folder / "data" / "again.py").symlink_to("../bot.py")
    (folder / "loop").symlink_to("loop")
    (folder / "here").symlink_to(".")
    os.mkfifo(folder / "pipe")
    files = read_files(builder.receive(folder).folder)
    assert files == CLEAN | {"data/again.py": CLEAN["bot.py"]}


def test_a_folder_of_submissions_keeps_every_name_apart(write):
    names = ["a b/x", "a/x", "A.zip", "Zoë <&>.tar.gz", "=1+1.py", "twin.py", "twin.zip", "a.py"]
    folder = write(dict.fromkeys([*names, ".DS_Store", "__MACOSX/x", "README.md"], ""))
    found = {name: path.name for name, path in list_submissions(folder).items()}
    assert found == {
        "a b": "a b",
        "a": "a",
        "a.py": "a.py",
        "A": "A.zip",
        "Zoë <&>": "Zoë <&>.tar.gz",
        "=1+1": "=1+1.py",
        "twin.py": "twin.py",
        "twin.zip": "twin.zip",
    }
    with pytest.raises(InputError, match="cannot list"):
        list_submissions(folder / "missing")


@pytest.mark.parametrize(
    "files",
    [
        {"bot.py.txt": "print('hi')\r\n", "notes.txt": ""},
        {"a.py": "print('hi')", "bot.py.txt": "print('old')"},
        {"a.py": "print('hi')", "b.py": "1", "bot.yml": "run: py -3.12 a.py"},
    ],
)
def test_windows_habits_are_read_as_meant(files, builder, write, says):
    assert says(builder.prepare_folder(write(files))) == "hi"


def test_package_json_settles_the_entry_point():
    files = {"a.js": b"1", "index.js": b"2", "package.json": b'{"main": "./a.js"}'}
    assert Sources(files, BotBuilder("none").languages).likeliest(["a.js", "index.js"]) == ["a.js"]
