// The teaching page: the embed builder, and a worksheet for each student.
import { config } from "../base/config.js";
import { all, saveFile, setText } from "../base/dom.js";
import { checkFields, watchForm } from "./forms.js";
import { page } from "./link.js";
import { iframeFor } from "../figure/share.js";
import "./worksheet.js";

const PREVIEW_PAUSE = 400; // milliseconds; each new preview starts Python again
const byId = (id) => document.getElementById(id);
const builder = byId("builder");

// The maze code in whatever was pasted: the code itself, the end of a link, or a whole one.
// A link to the article may hold several, each under its figure's name.
function mazeCodeIn(text) {
  const code = String.raw`(1(?:\.\d+){4}\.[\w-]+)(?=[&#"\s]|$)`;
  const figures = [builder.elements.figure.value, text.match(/#([\w-]+)/)?.[1]];
  const starts = [
    ...figures.map((name) => `[?&;]${name}\\.maze=`),
    String.raw`\bmaze=`,
    String.raw`^\s*`,
  ];
  return starts.map((start) => text.match(start + code)?.[1]).find(Boolean) ?? "";
}

function fieldText(field) {
  if ("maze" in field.dataset) return mazeCodeIn(field.value);
  if (field.type === "checkbox") return String(Number(field.checked));
  return field.type === "number" ? String(field.valueAsNumber) : field.value.trim();
}

// What the figure has when its address does not say.
const usualIn = (field) => field.dataset.usual ?? field.dataset.default;

// A step comes with settings of its own, which show in every field that has not been changed.
function followStep(group) {
  const sets = JSON.parse(
    group.querySelector("[data-setting=step] :checked")?.dataset.sets ?? "{}",
  );
  for (const field of all(group, "[data-setting]")) {
    const usual = sets[field.dataset.setting] ?? field.dataset.default;
    if (usual !== usualIn(field) && fieldText(field) === usualIn(field)) {
      if (field.type === "checkbox") field.checked = usual === "1";
      else field.value = usual;
    }
    field.dataset.usual = usual;
  }
}

function embedAddress(group) {
  const { figure, seed, theme, prose } = builder.elements;
  const address = new URL(config.addresses.embed.replace("NAME", figure.value), location.href);
  const add = (key, value, usual = "") => value !== usual && address.searchParams.set(key, value);
  add("seed", fieldText(seed), String(config.seed));
  for (const field of all(group, "[data-setting]"))
    add(field.dataset.setting, fieldText(field), usualIn(field));
  if (group.querySelector("[data-asks]")?.checked) add("stage", "0");
  add("theme", theme.value);
  add("prose", fieldText(prose), "1");
  add(
    "hide",
    all(group, "[data-hide]:checked")
      .map((box) => box.dataset.hide)
      .join(","),
  );
  return address.href.replaceAll("%2C", ",");
}

function buildEmbed() {
  const { figure, seed, pixels, resizes } = builder.elements;
  const host = builder.querySelector("[name=host]:checked");
  for (const node of all(builder, "[data-for-figure]"))
    node.hidden = node.dataset.forFigure !== figure.value;
  for (const node of all(builder, "[data-for-host]"))
    node.hidden = node.dataset.forHost !== host.value;
  const runsScripts = "runsScripts" in host.dataset;
  byId("resizing").hidden = !runsScripts;
  const group = builder.querySelector("[data-for-figure]:not([hidden])");
  followStep(group);
  for (const field of all(group, "[data-maze]"))
    field.setCustomValidity(field.value.trim() && !fieldText(field) ? "no maze" : "");
  if (!checkFields(builder, [seed, pixels, ...all(group, "[data-setting]")]))
    return setText(byId("snippet"), "");

  const address = embedAddress(group);
  const { title } = figure.selectedOptions[0].dataset;
  const listener = runsScripts && resizes.checked ? `\n${byId("resize-listener").textContent}` : "";
  const pieces = {
    FRAME: iframeFor(address, title, fieldText(pixels)) + listener,
    HREF: address.replaceAll("&", "&amp;"),
    ADDRESS: address,
    TITLE: title,
  };
  setText(
    byId("snippet"),
    host.dataset.wrapper.replace(/FRAME|HREF|ADDRESS|TITLE/g, (name) => pieces[name]),
  );
  showPreview(address, title);
}

// A new frame each time, because changing a frame's address would add to Back history.
let previewTimer;
function showPreview(src, title) {
  const box = byId("preview");
  box.style.height = `${fieldText(builder.elements.pixels)}px`;
  offerFit();
  clearTimeout(previewTimer);
  if (box.firstChild?.src === src) return;
  const frame = Object.assign(document.createElement("iframe"), {
    loading: "lazy",
    allowFullscreen: true,
    src,
  });
  frame.title = `Preview: ${title}`;
  previewTimer = setTimeout(() => box.replaceChildren(frame), box.firstChild ? PREVIEW_PAUSE : 0);
}

// The preview reports the height that it needs, as it would to Canvas.
function offerFit(needed = byId("fit").value) {
  const { pixels } = builder.elements;
  const fit = byId("fit");
  fit.value = needed && Math.min(Math.max(needed, pixels.min), pixels.max);
  fit.hidden = !needed;
  setText(fit, `Fit the height: ${fit.value} pixels`);
}

// The notebook installs Mazegap from the site that it was downloaded from.
function offerNotebook(button) {
  const site = new URL(config.site.root, location.href).href;
  setText(byId("install-line"), `%pip install ${site}${byId("install-line").dataset.wheel}`);
  const notebook = JSON.parse(byId("notebook").textContent).replace(
    "https://your-course.example/mazegap/",
    () => site,
  );
  button.addEventListener("click", () =>
    saveFile("starter.ipynb", new Blob([notebook], { type: "application/x-ipynb+json" }), button),
  );
}

if (config.site) offerNotebook(byId("get-notebook"));

builder.elements.seed.value = page.seed;
watchForm(builder, buildEmbed);
byId("fit").addEventListener("click", ({ target }) => {
  builder.elements.pixels.value = target.value;
  buildEmbed();
});
addEventListener("message", ({ source, data }) => {
  if (source === byId("preview").firstChild?.contentWindow && data?.subject === "lti.frameResize")
    offerFit(data.height);
});
