// One key in the inspector: its name, where its value comes from, its input and any refusal.

import { h, icon } from "./dom.js";
import { INPUTS } from "./inputs.js";
import { dice, edit, fetched, gesture, setting, show, ui, wish } from "./store.js";

export const controls = () => fetched("controls", "controls").value;

export function changesFor(scope, { key, replaces = [] }, value) {
  const displaced = value === null ? [] : replaces.map((each) => [[...scope.path, each], null]);
  return [...scope.changes(key, value), ...displaced];
}

// What an input needs to know of its key, and the ways in which it may change it.
function binding(scope, control) {
  const id = scope.id(control.key);
  const given = scope.value(control.key);
  const save = (value, more = {}, options = {}) => {
    ui.view = control.view ?? ui.view;
    const changes = changesFor(scope, control, value);
    return wish({ wish: "edit", changes, ...more }, id, options);
  };
  const draft = (shown) => {
    ui.drafts.set(id, shown);
    show();
  };
  return {
    ...control,
    id,
    helpId: `help ${id}`.replaceAll(" ", "-"),
    scope,
    given,
    value: given ?? scope.chosen(control.key) ?? control.default,
    drafted: ui.drafts.get(id),
    draft,
    set: (value) => (draft(value), save(value)),
    slide: (value, shown = value) => (draft(shown), save(value, { gesture: gesture(id) })),
    typed: (value) => save(value, { gesture: gesture(id) }, { keepDraft: true }),
  };
}

export function field(scope, control) {
  const bound = binding(scope, control);
  const input = INPUTS[control.kind](bound);
  return input && h(
    "div.field",
    { key: bound.id, class: control.kind, "data-key": control.key },
    h("div.name", h("label", { for: bound.id }, control.word), source(bound)),
    input,
    refusalAt(bound.id),
    exceptions(bound),
    h(
      "p.help",
      { id: bound.helpId },
      control.help,
      h("code", control.key),
    ),
  );
}

function source({ scope, key, word, id, kind }) {
  if (kind === "entries") return null;
  if (scope.own(key) === undefined) {
    return scope.source(key)
      ? h("span.source.shared", scope.source(key))
      : h("span.source", "Default");
  }
  const reset = () => {
    ui.drafts.delete(id);
    document.getElementById(id)?.focus();
    edit(scope.changes(key, null), id);
  };
  const label = `Reset ${word.toLowerCase()}`;
  const props = { onclick: reset, "aria-label": label, title: label };
  return h("button.source.own", props, scope.owner, icon("rotate-ccw"));
}

// The set's value would seem to do nothing to dice that have their own.
function exceptions({ scope, key, id, kind }) {
  if (scope.path.join() !== "every_die" || kind === "entries") return null;
  const names = dice().map(({ name }) => name)
    .filter((name) => setting("dice", name, key) !== undefined);
  const clear = () => edit(names.map((name) => [["dice", name, key], null]), id);
  return names.length > 0 && h(
    "p.exceptions",
    names.length > 1 ? `${names.length} dice have their own. ` : `${names[0]} has its own. `,
    h("button.link", { onclick: clear }, "Use this for all"),
  );
}

// Why the last wish was refused, if it came from this control, with any way on.
export function refusalAt(control) {
  if (!ui.refusal || ui.refusal.control !== control) return null;
  const { wished, mistake } = ui.refusal;
  const { changes = [] } = wished;
  const again = (more) => {
    ui.drafts.delete(control);
    wish({ ...wished, changes: more }, control);
  };
  const blamed = changes.find(([path]) => path.join(".") === mistake.key)?.[0];
  const isOther = mistake.path?.length > (mistake.path?.[0] === "dice" ? 2 : 1) &&
    !changes.some(([path]) => path.join(".").startsWith(mistake.key));
  const most = +mistake.most?.toPrecision(6);
  return h(
    "div.refusal",
    { role: "alert" },
    h("p", mistake.text),
    blamed && most > 0 &&
      h("button", { onclick: () => again([...changes, [blamed, most]]) }, `Use ${most}`),
    wished.wish === "edit" && isOther && h(
      "button",
      { onclick: () => again([...changes, [mistake.path, null]]) },
      `Reset ${nameOf(mistake.path)} too`,
    ),
  );
}

function nameOf(path) {
  const keys = path.slice(path[0] === "dice" ? 2 : 1);
  if (keys[0] === "labels" && keys[1]) return `face ${keys[1]}`;
  const control = Object.values(controls()).flat().find(({ key }) => key === keys[0]);
  return `“${control?.word ?? keys[0]}”`;
}
