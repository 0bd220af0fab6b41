// An input for each kind of key. Each takes a binding, from fields.js.

import { colour } from "./colours.js";
import { setShape } from "./dice.js";
import { h, icon, iconIn, options } from "./dom.js";
import { entries } from "./entries.js";
import { chooseFont, choosePicture, chooseShape, digits } from "./pickers.js";
import { dice, selectedDie, setting, ui } from "./store.js";

const MOST_SEGMENTS = 4;
const PAUSE_MS = 350;

export const sentence = (words) => words.replace(/^(?!d\d)./, (first) => first.toUpperCase());
export const asNumber = (text) =>
  /^[-−]?\d*[.,]?\d+$/.test(text) ? +text.replace(",", ".").replace("−", "-") : text;
const asWhole = (text) => /^(0|-?[1-9]\d*)$/.test(text) ? +text : text;
const rounded = (value) => (typeof value === "number" ? +value.toFixed(2) : value);
const named = ({ id, helpId }) => ({ id, "aria-describedby": helpId });

// It is saved on Enter, or on leaving it. Emptied, the key goes back to its default.
export function box(bound, shown, read = (text) => text, props = {}) {
  const save = ({ target }) => bound.typed(target.value.trim() ? read(target.value.trim()) : null);
  return h("input", {
    type: "text",
    ...named(bound),
    autocomplete: "off",
    spellcheck: "false",
    value: bound.drafted ?? shown ?? "",
    oninput: ({ target }) => bound.draft(target.value),
    onchange: (event) => event.target.isConnected && save(event),
    ...props,
  });
}

const withUnit = ({ unit }, input) => h("span.amount", input, unit && h("span", unit));

function number(bound) {
  const [low, high] = bound.slider ?? [];
  const step = bound.whole || high - low > 100 ? 1 : high - low > 10 ? 0.5 : 0.01;
  const value = parseFloat(bound.drafted ?? bound.value);
  const share = Math.min(1, Math.max(0, (value - low) / (high - low)));
  const slider = bound.slider && h("input", {
    type: "range",
    "aria-label": `${bound.word} slider`,
    class: Number.isNaN(value) && "unset",
    style: `--share:${share || 0}`,
    min: low,
    max: high,
    step,
    value: Number.isNaN(value) ? dice().at(-1)?.chosen[bound.key] ?? (low + high) / 2 : value,
    oninput: ({ target }) => bound.slide(target.valueAsNumber),
  });
  const typed = box(bound, bound.given ?? rounded(bound.value), asNumber, { placeholder: "Auto" });
  return h("div.row", slider, withUnit(bound, typed));
}

// One box for each value of a list of fixed length.
function boxes(bound, read, label) {
  const shown = bound.drafted ?? bound.value.map((each) => String(each).replaceAll("\n", "\\n"));
  return shown.map((text, at) =>
    box({ ...bound, drafted: text }, text, null, {
      id: at ? null : bound.id,
      "aria-label": label(at),
      oninput: ({ target }) => bound.draft(shown.with(at, target.value)),
      onchange: ({ target }) =>
        target.isConnected && bound.typed(shown.map((each) => read(each.trim()))),
    })
  );
}

function pair(bound) {
  const both = boxes(bound, asNumber, (at) => `${bound.word}, ${at ? "second" : "first"}`);
  return h("div.row", both.map((each) => withUnit(bound, each)));
}

function list(bound) {
  const read = (text) => text.split(text.includes(",") ? "," : /\s+/).map((w) => asWhole(w.trim()));
  return box(bound, bound.value?.join?.(", "), read, { placeholder: "Such as 1, 2, 3" });
}

function faces(bound) {
  if (!selectedDie()) return list({ ...bound, value: bound.given });
  const read = (text) => asWhole(text.replaceAll("\\n", "\n"));
  const longest = Math.max(...bound.value.map((each) => String(each).length));
  return h(
    "div.values",
    { style: `--longest:${Math.min(longest, 12)}` },
    boxes(bound, read, (at) => `Value ${at + 1}`),
  );
}

let pause = 0;
// The text of a face follows the typing, and may be empty or have several lines.
function lettering(bound) {
  const shown = String(bound.drafted ?? bound.value ?? "");
  const type = (text) => {
    bound.draft(text);
    clearTimeout(pause);
    // Saving would trim the space or the new line that is being typed.
    if (text === text.trim()) {
      pause = setTimeout(() => ui.drafts.get(bound.id) === text && bound.typed(text), PAUSE_MS);
    }
  };
  const insert = (name) => bound.set(`${shown}{${name}}`);
  const symbols = Object.keys(setting("symbols") ?? {});
  return [
    h("textarea", {
      ...named(bound),
      rows: Math.min(4, shown.split("\n").length),
      placeholder: bound.value === "" ? "Left blank" : "Type a word or a number",
      value: shown,
      oninput: ({ target }) => type(target.value),
      onchange:
        () => (clearTimeout(pause), bound.drafted !== undefined && bound.typed(shown.trim())),
    }),
    symbols.length > 0 && h(
      "div.chips",
      symbols.map((name) => h("button", { onclick: () => insert(name) }, icon("plus"), name)),
    ),
  ];
}

function text(bound) {
  if (bound.key === "text") return lettering(bound);
  const isTable = typeof bound.value === "object" && bound.value !== null;
  const list = `choices ${bound.id}`;
  const placeholder = isTable
    ? "A table, in the file"
    : bound.example && `Such as ${bound.example}`;
  return [
    box(bound, isTable ? "" : bound.value, undefined, { list, placeholder }),
    h("datalist", { id: list }, bound.choices?.map((value) => h("option", { value }))),
  ];
}

function segments(bound, all) {
  const chosen = bound.drafted ?? bound.value;
  return options("div.segments", bound.id, bound.word, all, chosen, bound.set);
}

function choice(bound) {
  const all = bound.choices.map((value) => [value, sentence(value)]);
  if (all.length <= MOST_SEGMENTS) return segments(bound, all);
  return h(
    "select",
    {
      ...named(bound),
      value: bound.drafted ?? bound.value ?? "",
      onchange: ({ target }) => bound.set(target.value || null),
    },
    bound.default === undefined && h("option", { value: "" }, "Automatic"),
    all.map(([value, words]) => h("option", { value }, words)),
  );
}

function choices(bound) {
  const chosen = [bound.drafted ?? bound.value].flat().join().toLowerCase().split(/[\s,]+/);
  const toggle = (value, on) =>
    bound.set(on ? [...chosen, value] : chosen.filter((each) => each !== value));
  const chip = (value) =>
    h(
      "label",
      h("input", {
        type: "checkbox",
        checked: chosen.includes(value),
        onchange: ({ target }) => toggle(value, target.checked),
      }),
      value,
    );
  return h("div.chips", { role: "group", "aria-label": bound.word }, bound.choices.map(chip));
}

function toggle(bound) {
  if (bound.default === undefined) return segments(bound, [[true, "Yes"], [false, "No"]]);
  return h("input", {
    type: "checkbox",
    role: "switch",
    ...named(bound),
    checked: bound.drafted ?? bound.value,
    onchange: ({ target }) => bound.set(target.checked),
  });
}

// A button that shows the value, and opens a gallery of others.
function chooser(bound, open, ...shown) {
  return h("button.chooser", { ...named(bound), onclick: open }, shown, icon("chevron-right"));
}

const fileName = (path) => String(path).split(/[\\/]/).at(-1);

function font(bound) {
  const name = h("span", fileName(bound.value ?? "Overpass"));
  return chooser(bound, () => chooseFont(bound), digits(bound.value), name);
}

function picture(bound) {
  const name = iconIn(bound.value);
  const words = name ?? fileName(bound.value ?? "Search the icons, or drop a picture");
  return chooser(bound, () => choosePicture(bound), icon(name ?? "image"), h("span", words));
}

function shape(bound) {
  const open = () => chooseShape("Shape", (name) => setShape(bound, name), () => bound);
  const words = selectedDie()?.shape ?? bound.value ?? "Each its own";
  return chooser(bound, open, icon("box"), h("span", sentence(String(words))));
}

export const INPUTS = {
  switch: toggle,
  entries,
  ...{ choice, choices, number, pair, text, list, colour, font, picture, shape, faces },
};
