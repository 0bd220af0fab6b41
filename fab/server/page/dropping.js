// Files dropped on the page: a picture goes on a face, a font on the selection, a mesh is a new die.

import { meshDie } from "./dice.js";
import { changesFor } from "./fields.js";
import { hover, selectSite, slotAt } from "./handles.js";
import { dieScope, labelScope, scopeOf, setScope } from "./scopes.js";
import { dieNamed, edit, select, selectedDie, show, ui } from "./store.js";

export const ACCEPTED = {
  picture: [".svg", ".png", ".jpg", ".jpeg", ".webp", ".gif"],
  font: [".ttf", ".otf", ".ttc", ".otc", ".woff", ".woff2"],
  mesh: [".stl", ".obj", ".off", ".3mf"],
};
const MOST_BYTES = 100e6;

const refuse = (text) => show({ refusal: { wished: {}, control: null, mistake: { text } } });

export function sendFile(file, bound) {
  if (file.size > MOST_BYTES) return refuse(`${file.name} is past the limit of 100 MB.`);
  const reader = new FileReader();
  reader.onerror = () => refuse(`${file.name} cannot be read.`);
  reader.onload = () => {
    const path = [...bound.scope.path, bound.key];
    const changes = changesFor(bound.scope, bound, "").filter(([each]) => `${each}` !== `${path}`);
    const content = reader.result.split(";base64,")[1] ?? "";
    edit(changes, bound.id, { file: { name: file.name, content, path } });
  };
  reader.readAsDataURL(file);
}

const boundTo = (scope, key, replaces) => ({ scope, key, replaces, id: scope.id(key) });

function slotUnder(event) {
  const isOnDie = ui.view === "finished" && event.target.closest(".solo");
  return isOnDie ? slotAt(selectedDie(), event) : null;
}

// The face under the pointer, or else the selected one, or else the die's highest.
function dropPicture(file, die, event) {
  if (ui.entry) return sendFile(file, boundTo(scopeOf(ui.entry.path, {}), "image", ["text"]));
  if (!die) return refuse("Drop the picture on a die, or on one of its faces.");
  const slot = slotUnder(event) ?? undefined;
  const pointed = die.slots[slot]?.site ?? event.target.closest("[data-site]")?.dataset.site;
  const wanted = pointed ?? (die.name === ui.die ? ui.site : null);
  const site = wanted === null ? die.sites.at(-1) : die.sites.find((each) => each.site === +wanted);
  selectSite(die, site.site, slot);
  sendFile(file, boundTo(labelScope(die, site), "image", ["text"]));
}

function dropFont(file, die) {
  select(die?.name);
  show({ tab: "Look" });
  sendFile(file, boundTo(die ? dieScope(die) : setScope(), "font"));
}

function drop(event) {
  const { files } = event.dataTransfer;
  if (!files.length) return;
  event.preventDefault();
  hover(null);
  const input = document.querySelector("dialog [type=file]");
  if (input) return Object.assign(input, { files }).dispatchEvent(new Event("change"));

  const [file] = files;
  const is = (kind) => ACCEPTED[kind].some((suffix) => file.name.toLowerCase().endsWith(suffix));
  const tile = event.target.closest("[data-die]");
  const die = tile ? dieNamed(tile.dataset.die) : selectedDie();
  if (is("picture")) dropPicture(file, die, event);
  else if (is("font")) dropFont(file, die);
  else if (is("mesh")) sendFile(file, meshDie(file.name));
  else if (/\.zip$/i.test(file.name)) refuse("Unzip it, and drop one of the files from inside.");
  else refuse(`fab cannot read ${file.name}. It takes ${Object.values(ACCEPTED).flat().join(" ")}`);
}

export const dropHandlers = {
  ondragover: (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    hover(slotUnder(event));
  },
  ondrop: drop,
};
