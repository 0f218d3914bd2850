"""What is left out of the browser's runtime.

These are rules about what Mazegap can never call, not a trace of one start-up, which would miss
lazy imports. The browser tests work every control against the pruned site.
"""

import re


def _any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns))


_STDLIB_OUT = _any_of(
    r"(_pyrepl|xmlrpc|wsgiref|dbm|sqlite3|xml|tomllib)/",
    r"encodings/(?!__init__|aliases|ascii|utf_|latin_1|cp437|cp1252|idna|(raw_)?unicode_escape)",
    r"(pdb|bdb|doctest|pydoc|pickletools|mailbox|imaplib|smtplib|poplib|ftplib|optparse|plistlib"
    r"|_pydecimal|_pydatetime|_pyio|trace|tabnanny|modulefinder|pyclbr|compileall|zipapp|wave"
    r"|netrc|timeit|cmd|shelve|symtable|sched|fileinput|filecmp|rlcompleter)\.py",
    r"http/(server|cookiejar)\.py",
)

_PACKAGE_OUT = _any_of(
    r".*/(tests?|testing|_pyinstaller|sphinxext|sampledata)/",
    r"numpy/(random|fft|polynomial|ma|f2py|ctypeslib|doc|char|rec|core|distutils|conftest)[/.]",
    r"numpy/.*(_tests|lapack_lite|_simd)\..*so$",
    r"bokeh/(client|plotting)/",
    r"panel/(command|compiler|auth|ui)[/.]",
    r"panel/io/(admin|asgi|convert|django|fastapi|jupyter_\w+|liveness|rest|server)[/.]",
    r"tqdm/(contrib|cli|dask|gui|keras|rich|tk)[/.]",
    r"(?!numpy/).*\.so$",
)

# Of the files that are not Python, only these are read at run time.
_DATA_IN = _any_of(
    r"numpy/.*\.so$",
    r"(bokeh|panel|param)-[^/]*\.dist-info/METADATA$",
    r"bokeh/(core/_templates/|_sri/3\.10\.|themes/|util/.*\.json)",
    r"panel/(_templates/|package\.json|theme/css/|(layout|template)/.*\.html$)",
    r"pyviz_comms/(labextension/package\.json|[\w.]*\.js)$",
)

_OURS_OUT = _any_of(
    r"app/(site|commands|cli|gym|host|prose)[/.]",
    r"sim/homework/",
    r"episodes/(main|__main__|worksheet)\.py",
)

# Sent only to pages with a lab, as are the labs' own experiments.
LABS_ONLY = r"episodes/labs/"


def keeps_stdlib(path: str) -> bool:
    return not path.endswith("/") and not _STDLIB_OUT.match(path)


def keeps_package(path: str) -> bool:
    return not _PACKAGE_OUT.match(path) and (path.endswith(".py") or bool(_DATA_IN.match(path)))


def keeps_ours(path: str) -> bool:
    return not _OURS_OUT.match(path)
