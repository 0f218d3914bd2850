// Markup from the student's worker, as nodes that can run nothing. Their code can post any message,
// and a script in this page would reach the storage that the worker is kept from.

const INERT_TAGS =
  /^(div|p|span|b|ul|li|table|thead|tbody|tr|th|td|button|input|select|option|svg|g|path|polyline|line|circle|rect|text|tspan|use)$/;
const INERT_NAMES =
  /^(class|role|scope|type|min|max|value|selected|viewBox|preserveAspectRatio|overflow|display|opacity|transform|points|d|r|width|height|[cdr]?[xy][12]?|(aria|data|fill|stroke|font|text|vector|pointer|paint)(-[a-z]+)*)$/;
const INERT_VALUES = {
  href: /^#mark-[\w-]+$/,
  style: /^[\w .:;%-]*$/,
  "data-frames": /^\{"text":\[("([^"\\]|\\.)*",?)*\]\}$/, // the player would set any other key as an attribute
};

export function inert(markup) {
  const template = document.createElement("template");
  template.innerHTML = markup;
  for (const node of template.content.querySelectorAll("*")) {
    if (!INERT_TAGS.test(node.localName)) Element.prototype.remove.call(node);
    else {
      for (const { name, value } of [...node.attributes]) {
        const isInert = Object.hasOwn(INERT_VALUES, name)
          ? INERT_VALUES[name].test(value)
          : INERT_NAMES.test(name);
        if (!isInert) node.removeAttribute(name);
      }
    }
  }
  return template.content;
}
