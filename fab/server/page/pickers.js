// The galleries of shapes, fonts and icons.

import { abandonPictures, h, icon, iconIn, tool } from "./dom.js";
import { ACCEPTED, sendFile } from "./dropping.js";
import { changesFor } from "./fields.js";
import { sentence } from "./inputs.js";
import { edit, fetched, show } from "./store.js";

const close = () => document.querySelector("dialog")?.close();

export function dialog(title, ...content) {
  return h(
    "dialog",
    {
      key: title,
      "aria-label": title,
      onclose: ({ target }) => {
        abandonPictures(target);
        show({ dialog: null });
      },
      onclick: ({ target }) => target.matches("dialog") && close(),
    },
    h("div", h("header", h("h2", { tabindex: -1 }, title), tool("x", "Close", close)), content),
  );
}

// `shelves` takes what has been typed. `boundFor` takes a file's name, and gives the key for it.
function gallery(title, prompt, kind, boundFor, shelves) {
  let words = "";
  const search = ({ target }) => {
    words = target.value;
    show();
  };
  const take = ({ target: { files: [file] } }) => {
    close();
    sendFile(file, boundFor(file.name));
  };
  const content = () => [
    h(
      "div.search",
      h("input", {
        type: "search",
        autofocus: true,
        "aria-label": prompt,
        placeholder: prompt,
        value: words,
        oninput: search,
      }),
      h(
        "label.button",
        h("input", { type: "file", accept: ACCEPTED[kind].join(), onchange: take }),
        icon("upload"),
        `Use a ${kind} file`,
      ),
    ),
    h("div.shelves", { class: kind }, shelves(words.trim())),
  ];
  show({ dialog: () => dialog(title, content()) });
}

function item(key, choose, ...content) {
  return h("button", { key, title: key, onclick: () => (close(), choose()) }, content);
}

const shelf = (items) =>
  items && (items.length ? h("div", items) : h("p.aside", "Nothing matches."));
const set = (bound, value) => edit(changesFor(bound.scope, bound, value), bound.id);

export function chooseShape(title, choose, boundFor) {
  gallery(title, "A name, or a number of faces", "mesh", boundFor, (words) => {
    const [, count] = /^d?([1-9]\d{0,5})$/i.exec(words) ?? [];
    const { value, mistake } = fetched("shapes", `shapes/${count ?? 0}`);
    const matches = ({ name }) => count || name.includes(words.toLowerCase());
    const shown = ({ name, faces, picture }) =>
      item(
        name,
        () => choose(name),
        h("span.solid", { innerHTML: picture }),
        h("strong", sentence(name.replaceAll("-", " "))),
        h("span.aside", `${faces} faces`),
      );
    const found = value?.filter(({ shapes }) => shapes.some(matches));
    if (mistake) return h("p.aside", mistake.text);
    if (!found?.length) return shelf(found);
    return found.map((
      { title, shapes },
    ) => [h("h3", title), shelf(shapes.filter(matches).map(shown))]);
  });
}

export function digits(font) {
  const src = font ? `digits?font=${encodeURIComponent(font)}` : "digits";
  return h("img.digits", { key: src, alt: "", loading: "lazy", src });
}

export function chooseFont(bound) {
  gallery("Font", "Search your fonts", "font", () => bound, (words) => {
    const names = fetched("fonts", "fonts").value
      ?.filter((name) => name.toLowerCase().includes(words.toLowerCase()));
    const shown = (name) => item(name, () => set(bound, name), digits(name), h("span.aside", name));
    return shelf(names?.map(shown));
  });
}

export function choosePicture(bound, boundFor = () => bound) {
  gallery("Picture", "Search the icons: sword, skull, sun…", "picture", boundFor, (words) => {
    const { value } = fetched("icons", `icons?words=${encodeURIComponent(words)}`);
    const shown = ({ name, picture }) =>
      item(
        name,
        () => set(boundFor(name), name),
        h("span", { innerHTML: picture }),
        h("span.aside", iconIn(name).replaceAll("-", " ")),
      );
    return shelf(value?.map(shown));
  });
}
