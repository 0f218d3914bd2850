// Runs before the first paint, so that neither the wrong theme nor the wrong numbers ever show.
import "./unstarted.js";

const query = new URLSearchParams(location.search);
const { dataset, classList } = document.documentElement;
classList.add("js");
if (["light", "dark"].includes(query.get("theme"))) dataset.theme = query.get("theme");
if (query.get("prose") === "0") dataset.prose = "0";
// Until the main script has read the link, any setting in it may make the pictures wrong.
dataset.unread = query.size === 0 ? "" : "link";
