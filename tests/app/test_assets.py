import subprocess

import pytest

from app import assets


def joined(folder, **modules):
    for name, source in modules.items():
        (folder / f"{name}.js").write_text(source)
    return assets.script("main.js", folder)


def test_two_modules_may_use_the_same_name(tmp_path):
    script = joined(
        tmp_path,
        a='function name() { return "a"; }\nexport const a = () => name();\n',
        b='function name() { return "b"; }\nexport const b = () => name();\n',
        main='import { a } from "./a.js";\nimport { b as c } from "./b.js";\n'
        "console.log(a(), c());\n",
    )
    assert subprocess.check_output(["node", "-e", script], text=True) == "a b\n"


def test_what_cannot_be_joined_is_refused(tmp_path):
    with pytest.raises(ValueError, match="import each other"):
        joined(tmp_path, main='import "./a.js";\n', a='import "./main.js";\n')
    with pytest.raises(ValueError, match="export let"):
        joined(tmp_path, main="export let count = 0;\n")
