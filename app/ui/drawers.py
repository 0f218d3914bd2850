"""What lies under a figure: More, How this works, Share and Full screen."""

from collections.abc import Mapping

from sim.pictures.markup import Content, Html, el, join
from sim.words import gettext


def tools(id: str, title: str, how: str, drawn: Mapping[str, str], teach: str | None) -> Html:
    def drawer(name: str, summary: str, *content: Content, control: str | None = None) -> Html:
        inside = el("summary", summary), el("div", content, class_="drawer")
        return el("details", inside, name=f"{id}-tools", data_drawer=name, data_control=control)

    def region(key: str) -> Html:
        return el("div", Html(drawn.get(key, "")), data_region=key)

    always = (
        button(gettext("Explore the chart"), data_explore=True, data_control="explore"),
        button(gettext("Start over"), data_restart=True, data_control="reset"),
    )
    explained = (
        region("legend"),
        el("div", Html(how), class_="explained", **_focusable(gettext("How this works"))),
        _aside(data_source=True),
    )
    return el(
        "div",
        drawer("more", gettext("More"), el("p", always, class_="row"), region("more")),
        drawer("how", gettext("How this works"), explained, control="how"),
        drawer("share", gettext("Share"), _sharing(title, drawn, teach), control="share"),
        button(
            gettext("Full screen"), class_="plain scripted", data_present=True, data_control="share"
        ),
        class_="tools",
    )


def _sharing(title: str, drawn: Mapping[str, str], teach: str | None) -> Content:
    """One pane at a time, chosen by radio buttons. Those with results wait for the answer."""

    def copyable(key: str, label: str, *buttons: Content) -> Content:
        is_drawn = key in drawn or key in ("csv", "python")
        own = {"data_text": key, "data_region": is_drawn and key, "class_": is_drawn and "result"}
        text = el("pre", Html(drawn.get(key, "")), **own, **_focusable(label))
        return text, el("p", button(gettext("Copy"), data_copy=key), buttons, class_="row scripted")

    def spoiler(*content: Content) -> Content:
        later = _aside(
            gettext("This gives the answer away, so it appears once you have seen that.")
        )
        return el("div", later, class_="if-asking"), el("div", content, class_="unless-asking")

    builder = el("a", gettext("Open the embed builder in a new tab."), href=teach, target="_blank")
    only_here = gettext("This address works only on this computer; for students, publish the site.")
    table = el(
        "div",
        Html(drawn.get("table", "")),
        class_="scrolls result",
        data_region="table",
        **_focusable(gettext("{title} as a table", title=title)),
    )
    image = el("img", alt=gettext("{title} as a slide", title=title), width=960, height=540)
    saves = (
        button(gettext("Download {format}", format=kind.upper()), data_save=kind)
        for kind in ("png", "svg")
    )
    panes: dict[str, tuple[str, Content]] = {}
    if teach is not None:
        panes["link"] = (
            gettext("Link"),
            (
                _aside(gettext("Opens this figure as it is now.")),
                copyable("link", gettext("Link to this figure")),
            ),
        )
        panes["embed"] = (
            gettext("Embed"),
            (
                _aside(gettext("Paste this into a page’s HTML."), " ", builder if teach else None),
                _aside(only_here, data_if_local=True, hidden=True),
                copyable("embed", gettext("HTML that embeds this figure")),
            ),
        )
    panes["table"] = (
        gettext("Table"),
        spoiler(table, _aside(gettext("Brackets hold 95% intervals."))),
    )
    panes["csv"] = (
        "CSV",
        spoiler(
            _aside(gettext("Rates are fractions of 1, and _low and _high end a 95% interval.")),
            copyable(
                "csv", gettext("The table as CSV"), button(gettext("Download"), data_save="csv")
            ),
        ),
    )
    panes["image"] = (
        gettext("Image"),
        spoiler(
            _aside(data_image_note=True),
            el("div", image, el("p", saves, class_="row"), data_image=True, hidden=True),
        ),
    )
    panes["python"] = (
        "Python",
        (
            _aside(gettext("With Mazegap installed, this prints the same numbers.")),
            copyable("python", gettext("Python that reproduces the figure")),
        ),
    )
    first = next(iter(panes))
    tabs = (
        el("label", el("input", type="radio", name="pane", value=key, checked=key == first), name)
        for key, (name, _) in panes.items()
    )
    return join(
        el(
            "div",
            el("form", tabs),
            class_="choice scripted",
            role="radiogroup",
            aria_label=gettext("Share"),
        ),
        (
            el("div", pane, class_="pane" if key == first else "pane closed", data_pane=key)
            for key, (_, pane) in panes.items()
        ),
    )


def button(label: str, **attributes: object) -> Html:
    return el("button", label, type="button", **attributes)


def _focusable(label: str) -> dict[str, object]:
    return {"tabindex": 0, "role": "group", "aria_label": label}


def _aside(*words: Content, **attributes: object) -> Html:
    return el("p", words, class_="aside", **attributes)
