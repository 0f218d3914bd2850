// A page that is only words: it has the theme button, and its links carry the seed.
import { html } from "../base/dom.js";
import { carryToLinks, readLink, themeButton } from "./link.js";

readLink({});
carryToLinks();
themeButton(() => carryToLinks());
html.dataset.state = "ready";
