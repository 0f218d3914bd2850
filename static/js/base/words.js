// The scripts' share of the catalogue that sim/words.py reads: whole messages with named fields.
let catalogue = {};
let language = "en";

// `messages` maps English to a translation, or to one for each of the language's plural categories.
export function speak(code, messages) {
  [language, catalogue] = [code, messages];
}

const own = globalThis.document?.getElementById("words"); // a worker has no document
if (own) speak(document.documentElement.lang, JSON.parse(own.textContent));

export function number(value) {
  const sample = gettext("10,000.5");
  const marks = { ",": sample[2], ".": sample.at(-2), "-": "−" };
  return value
    .toLocaleString("en", { maximumFractionDigits: 6 })
    .replace(/[,.-]/g, (mark) => marks[mark]);
}

function filled(message, fields) {
  return message.replace(/\{(\w+)\}/g, (_, name) =>
    typeof fields[name] === "number" ? number(fields[name]) : fields[name],
  );
}

export function gettext(message, fields = {}) {
  return filled(catalogue[message] ?? message, fields);
}

export function ngettext(one, many, n, fields = {}) {
  const forms = catalogue[one];
  const message = forms
    ? (forms[new Intl.PluralRules(language).select(n)] ?? forms.other)
    : n === 1
      ? one
      : many;
  return filled(message, { n, ...fields });
}
