"""What is left out of the browser's runtime.

These are rules about what Mazegap can never call, not a trace of one start-up, which would miss
lazy imports. The browser tests work every control against the pruned site.

Much of Panel is imported at start-up and then never called. Such a module is replaced by
stand_in.py, which can be imported from, and raises an error that names it if it is used.
"""

import re
from pathlib import Path

from app.site.archives import Tree

STAND_IN = Path(__file__).with_name("stand_in.py").read_bytes()


def _any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns))


_STDLIB_OUT = _any_of(
    # Terminals, debuggers and other programs' files
    r"(_pyrepl|dbm|sqlite3|xml|tomllib|zoneinfo)/",
    r"(pdb|bdb|doctest|pydoc|pickletools|optparse|getopt|plistlib|trace|tabnanny|modulefinder"
    r"|pyclbr|compileall|py_compile|zipapp|wave|timeit|cmd|shelve|symtable|sched|fileinput|filecmp"
    r"|rlcompleter|pstats|profile|tarfile|configparser|pty|getpass|tracemalloc|statistics)\.py",
    # Networks, processes and other systems
    r"(xmlrpc|wsgiref|multiprocessing|email/mime|concurrent/interpreters)/",
    r"(mailbox|imaplib|smtplib|poplib|ftplib|netrc|socketserver|_(aix|osx|ios|android)_support)\.py",
    r"(http/(server|cookiejar|cookies)|urllib/(request|robotparser)|logging/(config|handlers))\.py",
    r"asyncio/(windows_\w+|proactor_events|tools|__main__)\.py",
    r"concurrent/futures/(process|interpreter)\.py",
    # Twins of what is compiled in, and text in other encodings
    r"(_pydecimal|_pydatetime|_pyio)\.py",
    r"encodings/(?!__init__|aliases|ascii|utf_|latin_1|cp437|cp1252|idna|(raw_)?unicode_escape)",
    # Panel imports unittest.mock, and numpy does without ctypes
    r"unittest/(?!__init__|mock)|ctypes/",
)
_STDLIB_STOOD_IN = _any_of(r"unittest/", r"cProfile\.py")

_PACKAGE_OUT = _any_of(
    r".*/(tests?|testing|_pyinstaller|sphinxext|sampledata)/",
    r"numpy/(f2py|doc|distutils|conftest)[/.]",
    r"numpy/.*(_tests|lapack_lite|_simd)\..*so$",
    r"(?!numpy/).*\.so$",
)

# Only a student's own code may want these.
_UNUSED = _any_of(
    r"numpy/(random|fft|polynomial|ma|ctypeslib|char|rec|core|matlib|lib/recfunctions)[/.]",
    r"bokeh/(client|plotting|command|io/(webdriver|browser)|models/util)[/.]",
    r"panel/(command|compiler|auth|ui)[/.]",
    r"panel/io/(admin\w*|asgi|auth|compile|convert|django|fastapi|jupyter_\w+|liveness|rest|server)[/.]",
    r"numbergen/",
    r"jinja2/(ext|sandbox)\.py",
    r"yaml/(?!__init__)",
    r"packaging/(?!__init__|version|_structures)",
)

_STOOD_IN = _any_of(
    r"numpy/(linalg/_umath_linalg|_core/_add_newdocs\w*)\.",  # LAPACK, and docstrings
    r"yaml/",
    r"bokeh/(server/(?!session\.|callbacks)|application/handlers/|models/widgets/(?!__init__|widget\.|markups))",
    r"bokeh/(models/map_plots|io/(export|showing)|embed/server)\.py",
    # The figures are one JSComponent and the Bokeh pane: no widget, template or other pane.
    r"panel/(chat|template)/",
    r"panel/(pipeline|interact)\.py",
    r"panel/widgets/(?!__init__|base)",
    r"panel/pane/(?!__init__|base|plot\.|markup|image|ipywidget)",
    r"panel/layout/(?!__init__|base|accordion)",  # the last sets the import order
    r"panel/models/(?!__init__|esm|reactive_html|layout|markup|ipywidget|location|browser|resource|util)",
    r"panel/theme/(bootstrap|fast|material)\.py",
    r"panel/io/(embed|save|profile|handlers|application|reload)\.py",
)

# Of the files that are not Python, only these are read at run time.
_DATA_IN = _any_of(
    r"numpy/.*\.so$",
    r"(bokeh|panel|param)-[^/]*\.dist-info/METADATA$",
    r"bokeh/(core/_templates/|_sri/3\.10\.|themes/|util/.*\.json)",
    r"panel/(_templates/|package\.json|theme/css/(default|dark|native))",
    r"pyviz_comms/(labextension/package\.json|[\w.]*\.js)$",
)


# Templates of whole pages, which are compiled on import. This one raises an error if rendered.
_TEMPLATES = _any_of(r"(bokeh/core|panel)/_templates/")
_NO_TEMPLATE = b"{{ left_out_of_the_site() }}"

# Under this condition Bokeh works out each model's signature and example, for help() alone.
_FOR_HELP = ("bokeh/model/model.py", b'if cls.__module__.startswith("bokeh.models"):')


def can_run(path: str) -> bool:
    """Whether a wheel's file can be of any use in a browser."""
    return not _PACKAGE_OUT.match(path) and (path.endswith(".py") or bool(_DATA_IN.match(path)))


def stdlib(tree: Tree) -> Tree:
    return _pruned(tree, _STDLIB_OUT, _STDLIB_STOOD_IN)


def packages(tree: Tree) -> Tree:
    kept = _pruned(tree, _UNUSED, _STOOD_IN)
    kept |= dict.fromkeys(filter(_TEMPLATES.match, kept), _NO_TEMPLATE)
    path, condition = _FOR_HELP
    if path in kept:
        kept[path] = kept[path].replace(condition, b"if False:", 1)
    return kept


def _pruned(tree: Tree, out: re.Pattern[str], stood_in: re.Pattern[str]) -> Tree:
    kept: Tree = {}
    for path, content in tree.items():
        if out.match(path):
            continue
        if stood_in.match(path):
            kept[path.partition(".")[0] + ".py"] = STAND_IN
        else:
            kept[path] = content
    return kept
