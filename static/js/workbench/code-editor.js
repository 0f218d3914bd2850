// CodeMirror, set up for Python. app/site/workbench.py packs its modules; workbench.css colours it.
import { gunzip, scriptAddress } from "../base/bytes.js";
import { gettext } from "../base/words.js";

export async function loadEditor(packed, parent, { onChange, onRun }) {
  const require = linked((await import(scriptAddress(await gunzip(await packed)))).default);
  const { EditorState, StateEffect, StateField } = require("@codemirror/state");
  const {
    Decoration,
    EditorView,
    highlightSpecialChars,
    keymap,
    lineNumbers,
  } = require("@codemirror/view");
  const {
    bracketMatching,
    indentOnInput,
    indentUnit,
    syntaxHighlighting,
  } = require("@codemirror/language");
  const {
    defaultKeymap,
    history,
    historyKeymap,
    indentLess,
    indentMore,
    isolateHistory,
  } = require("@codemirror/commands");

  const blame = StateEffect.define();
  const blamedLine = StateField.define({
    create: () => Decoration.none,
    update(marks, { effects, docChanged }) {
      const effect = effects.find((each) => each.is(blame));
      if (effect?.value == null) return effect || docChanged ? Decoration.none : marks;
      return Decoration.set(Decoration.line({ class: "cm-blamed" }).range(effect.value));
    },
    provide: (field) => EditorView.decorations.from(field),
  });

  // Tab indents only while someone is editing. One who is tabbing through the page passes by.
  let isEditing = false;
  parent.addEventListener("pointerdown", () => (isEditing = true));
  parent.addEventListener("focusout", () => (isEditing = false));
  parent.addEventListener("keydown", ({ key }) => {
    if (key !== "Tab" && key !== "Shift") isEditing = key !== "Escape";
  });
  const keys = [
    { key: "Mod-Enter", run: () => (onRun(), true) },
    {
      key: "Tab",
      run: (view) => isEditing && indentMore(view),
      shift: (view) => isEditing && indentLess(view),
    },
  ];

  const extensions = [
    [lineNumbers(), highlightSpecialChars(), history(), bracketMatching(), blamedLine],
    [require("@codemirror/lang-python").pythonLanguage, indentUnit.of("    "), indentOnInput()],
    syntaxHighlighting(require("@lezer/highlight").classHighlighter),
    keymap.of([...keys, ...defaultKeymap, ...historyKeymap]),
    EditorView.contentAttributes.of({
      "aria-label": gettext("Your agent's code"),
      "aria-describedby": "editor-keys",
      tabindex: "0",
    }),
    EditorView.updateListener.of(
      (update) => update.docChanged && onChange(update.state.doc.toString(), isWipe(update)),
    ),
  ];
  parent.replaceChildren();
  const view = new EditorView({ parent });
  const states = new Map(); // by file, each with its undo history
  let shown;
  return {
    show(name, doc, isReadOnly) {
      if (shown) states.set(shown, view.state);
      let state =
        states.get(name) ??
        EditorState.create({ doc, extensions: [extensions, EditorState.readOnly.of(isReadOnly)] });
      const changes =
        state.doc.toString() === doc ? [] : { from: 0, to: state.doc.length, insert: doc };
      state = state.update({
        changes,
        effects: blame.of(null),
        annotations: isolateHistory.of("full"),
      }).state;
      shown = name;
      view.setState(state);
    },
    rename(from, to) {
      states.delete(from);
      shown = to;
    },
    // Marks a line, counted from 1, or with no number none.
    blame(number) {
      if (!number) return view.dispatch({ effects: blame.of(null) });
      const { from, text } = view.state.doc.line(Math.min(number, view.state.doc.lines));
      const effects = [blame.of(from), EditorView.scrollIntoView(from, { yMargin: 60 })];
      view.dispatch({
        effects,
        selection: view.hasFocus ? undefined : { anchor: from + text.search(/\S|$/) },
      });
    },
  };
}

// Whether one edit, other than an undo or a redo, took away most of the text.
function isWipe({ changes, startState, transactions }) {
  let removed = 0;
  changes.iterChangedRanges((from, to) => (removed += to - from));
  return (
    removed > startState.doc.length / 2 &&
    !transactions.some((each) => each.isUserEvent("undo") || each.isUserEvent("redo"))
  );
}

// CommonJS's `require`, for modules that are all at hand.
function linked(modules) {
  const loaded = {};
  return function require(name) {
    if (!loaded[name])
      modules[name]((loaded[name] = { exports: {} }), loaded[name].exports, require);
    return loaded[name].exports;
  };
}
