"""A language's folder: how it begins, what falls back to English, and that ours are sound."""

import re
from pathlib import Path

import pytest
from babel.messages import Catalog, Message

from app import cli, languages
from app.host import extraction, translation
from app.host import page as pages
from app.host.edition import Addresses, Edition
from episodes import CATALOGUE
from sim.errors import MazegapError
from sim.settings import Setting
from sim.words import gettext, ngettext, speaking
from tests.escaped import escaped

POLISH = r"""
msgid ""
msgstr ""
"Language: pl\n"
"Content-Type: text/plain; charset=utf-8\n"
"Plural-Forms: nplurals=3; plural=n==1 ? 0 : n%10>=2 && n%10<=4 && (n<10 || n>20) ? 1 : 2;\n"

#: static/js/a.js
msgid "{n} step"
msgid_plural "{n} steps"
msgstr[0] "krok"
msgstr[1] "{n} kroki"
msgstr[2] "{n} kroków"

#: sim/words.py
msgid "10,000.5"
msgstr "10 000,5"

#: static/js/a.js
msgid "Maze {name}"
msgstr "Labirynt {nazwa}"

#, fuzzy
msgid "Wall"
msgstr "Ściana"
"""


@pytest.fixture
def little_prose(tmp_path, monkeypatch):
    """In place of ours, prose that a test may change."""
    monkeypatch.setattr(translation, "prose_files", lambda _: list(tmp_path.glob("*.md")))


@pytest.fixture
def polish(tmp_path, monkeypatch):
    monkeypatch.setenv("MAZEGAP_LANGUAGES", str(tmp_path))
    (tmp_path / "pl").mkdir()
    (tmp_path / "pl" / "messages.po").write_bytes(POLISH.replace("\n", "\r\n").encode("utf-8-sig"))
    return tmp_path / "pl"


def test_plurals_and_numbers_follow_the_language_and_doubtful_text_is_english(polish):
    with speaking(languages.catalogue("pl")):
        counts = [ngettext("{n} step", "{n} steps", n) for n in (1, 3, 40000)]
        assert counts == ["krok", "3 kroki", "40 000 kroków"]
        assert (gettext("Maze {name}", name="A"), gettext("Wall")) == ("Maze A", "Wall")
    forms = {"one": "krok", "few": "{n} kroki", "many": "{n} kroków", "other": "{n} kroki"}
    assert languages.for_scripts("pl") == {"{n} step": forms}


def test_stale_or_broken_prose_falls_back_and_is_listed(polish, little_prose, tmp_path):
    english, mine = tmp_path / "race.md", polish / "race.md"

    def state():
        listed = [state for state, _ in translation.lacks("pl", CATALOGUE, Catalog())]
        return listed, languages.prose_file(english, "pl")

    english.write_text("# Race\n\n<!-- how -->\nThus.\n")
    assert state() == (["missing"], english)
    mine.write_text(f"# Bieg\n\n<!-- how -->\nTak.\n\n{languages.stamp(english)}\n")
    assert state() == ([], mine)
    mine.write_text(mine.read_text().replace("Tak", "Tók"), "cp1250")
    assert state() == (["broken"], english)
    mine.write_text(mine.read_text("cp1250").replace("how", "jak"), "utf-8")
    assert state() == (["broken"], english)
    english.write_text("# Race\n\n<!-- how -->\nOtherwise.\n")
    assert state() == (["stale"], english)


def test_an_update_loses_no_translation_even_of_a_message_that_comes_back(polish, little_prose):
    def update(*messages):
        english = Catalog()
        for message in messages:
            english.add(message)
        translation.update("pl", CATALOGUE, english)
        return list(translation.lacks("pl", CATALOGUE, english))

    assert update("New") == [("missing", '"New"')]
    assert update("Other") == [("missing", '"Other"')]
    lacking = update(("{n} step", "{n} steps"), "Maze {name}", "Wall")
    assert [state for state, _ in lacking] == ["stale"] * 3
    assert languages.read_messages("pl")["{n} step"].string == ("krok", "{n} kroki", "{n} kroków")


@pytest.mark.parametrize(
    ("english", "translated", "fault"),
    [
        ("{a} of {b}", "{b}: {a}", None),
        ("{a} of {b}", "{a}", "lacks {b}"),
        ("{a}", "{a} {", "has {"),
        ("{a}", "{a.real} {a}", "has {, }"),
        (("a wall", "{n} walls"), ("{n}",), None),
        ("10,000.5", "10000,5", "is not like"),
    ],
)
def test_fields_must_match(english, translated, fault):
    found = languages.fault(Message(english, translated))
    assert found.startswith(fault) if fault else found is None


@pytest.mark.parametrize("code", ["en", "Klingon", "zz", "../es"])
def test_only_a_real_code_begins_a_language(code, tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("MAZEGAP_LANGUAGES", str(tmp_path))
    with pytest.raises(SystemExit):
        cli.main(CATALOGUE, ["translate", code, "--update"])
    assert "no code" in capsys.readouterr().err and not any(tmp_path.iterdir())


def test_a_new_language_needs_no_code(pseudo_language, capsys):
    cli.main(CATALOGUE, ["translate", pseudo_language])
    assert capsys.readouterr().out.endswith(": complete\n")
    with speaking(languages.catalogue(pseudo_language)):
        assert gettext("Drop a wall") == "Ďŕóþ á ŵáļļ"


@pytest.mark.parametrize(
    ("name", "given"),
    [
        *(("seed", "-1"), ("noise", "9"), ("memory", "2"), ("vary", "?")),
        *(("maze", code) for code in ("?", "1.2.3.0.2.Q", "1.999.3.0.2.Q", "1.1.1.0.0.QA")),
        *(("maze", f"1.2.3.{ends}.QA") for ends in ("1.2", "0.1", "9.2", "0.9", "2.2")),
    ],
)
def test_a_refused_setting_is_explained_in_the_readers_language(pseudo_language, name, given):
    setting = {
        "seed": Setting("whole", 1, "", "", 0, 9),
        "noise": Setting("number", 0, "", "", 0, 0.5),
        "memory": Setting("switch", True, "", ""),
        "vary": Setting("choice", "1", "", "", options={"1": "", "2": ""}),
        "maze": Setting("maze", "", "", ""),
    }[name]
    with speaking(languages.catalogue(pseudo_language)), pytest.raises(MazegapError) as refused:
        setting.read("n", given)
    assert not escaped(str(refused.value))


def test_a_compiled_file_that_an_editor_left_is_not_read(polish):
    (polish / "messages.mo").write_bytes(languages.compiled("es"))
    languages.compiled.cache_clear()
    assert b"kroki" in languages.compiled("pl")
    (polish / "messages.po").unlink()
    assert "pl" not in languages.codes()


def test_a_full_disk_leaves_a_catalogue_and_a_new_lessons_folder_as_they_were(
    polish, tmp_path, monkeypatch, capsys
):
    write = Path.write_bytes

    def until_full(path, data):
        write(path, data[:1000])
        if data[1000:]:
            raise OSError(28, "No space left on device")

    before = {file: file.read_bytes() for file in polish.iterdir()}
    monkeypatch.setattr(Path, "write_bytes", until_full)
    for command in (["translate", "pl", "--update"], ["new", str(polish)]):
        with pytest.raises(SystemExit):
            cli.main(CATALOGUE, command)
        assert "No space left" in capsys.readouterr().err
        assert {file: file.read_bytes() for file in polish.iterdir()} == before


def test_our_translations_have_the_fields_and_parts_of_their_english():
    """Missing and stale text is allowed, so that English can change before its translations."""
    english = extraction.extracted(CATALOGUE)
    for code in languages.folders():
        assert [
            each for each in translation.lacks(code, CATALOGUE, english) if "broken" in each
        ] == []
        assert (languages.folders()[code] / "glossary.md").exists()
    for message in english:  # or a translator could not tell what a field is
        assert not re.search(r"\{\d*\}|\{\w+[:!.]", " ".join(languages.forms(message.id)))


def test_the_check_for_escaped_words_reads_text_and_labels():
    html = '<p title="Tip">Ďŕóþ <b>it</b><code>act</code><br><i lang="en">meant</i> too</p>'
    assert escaped(html) == {"Tip", "it", "too"}


def test_no_word_of_any_page_has_escaped_translation(pseudo_language):
    edition = Edition(CATALOGUE, pseudo_language)
    for page in (*edition.whole_pages, "embed/race", "embed/workbench"):
        addresses = Addresses.on_site(edition, page, {"en": "", pseudo_language: "xa/"})
        found = escaped(pages.render(edition, page, addresses, {"site": {}}))
        assert not found, (page, found)


@pytest.mark.parametrize("name", CATALOGUE.names)
def test_every_step_is_translated_with_its_table_and_its_result_is_not(pseudo_language, name):
    viewer, found = CATALOGUE.viewer(name), set()
    for figure in viewer.at_each_step({}, pseudo_language):
        table, picture = figure.run(), figure.picture()
        sentences = [picture[key] or "" for key in ("question", "invitation", "answer")]
        regions = (v for k, v in picture["regions"].items() if k not in ("csv", "python"))
        found |= escaped("<br>".join([*sentences, *regions]))
    assert not found, found
    english = viewer(**figure.values).run()
    assert (table and table.to_csv()) == (english and english.to_csv())
