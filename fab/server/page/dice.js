// Adding, copying, renaming and removing dice.

import { chooseShape } from "./pickers.js";
import { scopeOf } from "./scopes.js";
import { dice, edit, select, selectedDie, setting } from "./store.js";

// The stem, with a number after it if that is what makes it new.
export function numbered(stem, joint, isTaken) {
  let name = stem;
  for (let count = 2; isTaken(name); count++) name = `${stem}${joint}${count}`;
  return name;
}

function freeName(wanted) {
  const stem = wanted.replace(/\.\w+$/, "").replaceAll(" ", "-");
  const taken = new Set(dice().map(({ name }) => name.toLowerCase()));
  return numbered(stem, "-", (name) => taken.has(name.toLowerCase()));
}

const isNamedFor = (name, shape) => name === shape.replaceAll(" ", "-");
const needsShape = (name, shape) => !isNamedFor(name, shape) || setting("every_die", "shape");

// A die that is named like a shape needs no `shape`, until its name changes.
function keptShape(die) {
  const hasShape = setting("dice", die.name, "shape") ?? setting("every_die", "shape");
  return hasShape ? {} : { shape: die.chosen.shape };
}

// Where the shape of a new die from a mesh file is to go.
export const meshDie = (file) => ({
  id: null,
  key: "shape",
  scope: scopeOf(["dice", freeName(file)], {}),
});

export function addDie() {
  const add = async (shape) => {
    const name = freeName(shape);
    if (await edit([[["dice", name], needsShape(name, shape) ? { shape } : {}]], null)) {
      select(name);
    }
  };
  chooseShape("Add a die", add, meshDie);
}

export async function copyDie(die) {
  const name = freeName(die.name.replace(/-\d+$/, ""));
  const table = { ...keptShape(die), ...setting("dice", die.name) };
  if (await edit([[["dice", name], table]], "name")) select(name);
}

export async function removeDie(die) {
  if (await edit([[["dice", die.name], null]], "name")) select();
}

export function renameDie(die, name) {
  const kept = Object.entries(keptShape(die)).map(([k, shape]) => [["dice", die.name, k], shape]);
  edit(kept, "name", { rename: [die.name, name] });
}

// A die that was named after its shape takes the name of the new one.
export function setShape({ scope, id }, shape) {
  const die = selectedDie();
  const follows = die && isNamedFor(die.name, die.chosen.shape) && !isNamedFor(die.name, shape);
  const name = follows ? freeName(shape) : die?.name;
  const changes = [
    ...scope.changes("shape", die && !needsShape(name, shape) ? null : shape),
    ...scope.changes("proportions", null),
  ];
  edit(changes, id, follows ? { rename: [die.name, name] } : {});
}
