// Tables whose names the user chooses: labels, symbols and proportions.

import { numbered } from "./dice.js";
import { h, icon, iconIn } from "./dom.js";
import { field } from "./fields.js";
import { selectSite } from "./handles.js";
import { asNumber, sentence } from "./inputs.js";
import { choosePicture } from "./pickers.js";
import { scopeOf } from "./scopes.js";
import { select, selectedDie, setting, ui } from "./store.js";

const USUAL_LABELS = ["highest", "lowest"];

export function entries(bound) {
  const { scope, key, entry } = bound;
  const path = [...scope.path, key];
  if (!entry[0].key) return lone(bound, path);

  const die = selectedDie();
  const open = (name) => {
    const site = die?.sites.find(({ label }) => key === "labels" && label === name);
    if (site) selectSite(die, site.site);
    else select(ui.die, null, { path: [...path, name], controls: entry });
  };
  const offered = key === "labels" && !die ? USUAL_LABELS : [];
  const names = new Set([...offered, ...Object.keys(scope.own(key) ?? {})]);
  const chip = (name) => {
    const image = iconIn(setting(...path, name, "image"));
    const props = { key: name, class: setting(...path, name) && "on", onclick: () => open(name) };
    return h("button", props, image && icon(image), name);
  };
  if (die && !names.size) return null;
  const adder = entry.some((control) => control.key === "text")
    ? !die && nameBox(bound, "A value", open)
    : h("button", { id: bound.id, onclick: () => addPictured(bound, path) }, icon("plus"), "Add");
  return h("div.chips", [...names].map(chip), adder);
}

function nameBox({ id, drafted, draft }, placeholder, take) {
  return h("input", {
    id,
    type: "text",
    placeholder: `${placeholder}…`,
    value: drafted ?? "",
    oninput: ({ target }) => draft(target.value),
    onkeydown: ({ key, target }) =>
      key === "Enter" && target.value.trim() && take(target.value.trim()),
  });
}

// It takes its name from its picture.
function addPictured({ id }, path) {
  choosePicture({ id }, (file) => {
    const stem = file.replace(/^lucide:|\.\w+$/g, "").replace(/\W+/g, "_");
    const name = numbered(stem, "", (name) => setting(...path, name));
    const scope = scopeOf([...path, name], {});
    return { id, key: "image", scope };
  });
}

// Each entry is one value. A die offers those that its shape has.
function lone(bound, path) {
  const die = selectedDie();
  const usual = die?.chosen[bound.key] ?? {};
  const scope = scopeOf(path, { owner: bound.scope.owner, chosen: (name) => bound.value?.[name] });
  const names = Object.keys({ ...usual, ...bound.given });
  const fields = names.map((name) =>
    field(scope, {
      ...bound.entry[0],
      key: name,
      word: sentence(name),
      default: usual[name],
      slider: die?.ranges[name],
    })
  );
  if (die) return fields.length > 0 && fields;
  const add = (line) => {
    const [name, value = ""] = line.split(/[\s=]+/);
    bound.typed({ ...bound.given, [name]: asNumber(value) });
  };
  return [fields, nameBox(bound, "A name and a number", add)];
}
