// The page is described afresh for each change, and only what differs is touched. So the focus,
// the scroll and a drag in progress all outlast a rebuild.

const SVG_TAGS = new Set(["svg", "g", "polygon", "circle", "line"]);
const PROPERTIES = new Set(["value", "checked", "innerHTML", "model", "share"]);
const described = new WeakMap();

// h("p.note", { title: "x" }, "text"). A child that is false, null or "" is left out.
export function h(selector, props, ...children) {
  const [tag, ...classes] = selector.split(".");
  if (!props || props.constructor !== Object || "tag" in props) {
    [props, children] = [{}, [props, children]];
  }
  const { key = "", ...rest } = props;
  if (classes.length) rest.class = [...classes, rest.class].filter(Boolean).join(" ");
  return { tag, key: `${tag}.${classes[0]} ${key}`, props: rest, children: listed(children) };
}

function listed(children) {
  return [children].flat(Infinity).filter((child) => child || child === 0);
}

export const icon = (name) => h("span.icon", { style: `mask-image:url(icons/${name})` });

export const iconIn = (picture) => /^lucide:(.*)/.exec(picture)?.[1];

// A button that shows only an icon.
export function tool(name, label, onclick, props = {}) {
  return h("button.tool", { "aria-label": label, title: label, onclick, ...props }, icon(name));
}

// Radio buttons, so that the arrow keys move among them. Each option is [value, content, props].
export function options(selector, name, label, all, chosen, choose) {
  return h(
    selector,
    { role: "radiogroup", "aria-label": label },
    all.map(([value, content, { title, ...props } = {}]) =>
      h(
        "label",
        { key: value, title, ...props },
        h("input", {
          type: "radio",
          name,
          "aria-label": title,
          checked: value === chosen,
          onchange: () => choose(value),
        }),
        content,
      )
    ),
  );
}

// A browser goes on loading a picture that has left the page, and keeps a wish waiting behind it.
export function abandonPictures(element) {
  for (const image of element.querySelectorAll("img")) {
    if (!image.complete) image.removeAttribute("src");
  }
}

export function patch(parent, children) {
  const spare = Map.groupBy(parent.childNodes, (node) => described.get(node)?.key ?? "text");
  const wanted = listed(children).map((child) => {
    return [child, spare.get(child.key ?? "text")?.shift() ?? created(child)];
  });
  for (const node of [...spare.values()].flat()) node.remove();
  wanted.forEach(([child, node], at) => {
    if (parent.childNodes[at] !== node) parent.insertBefore(node, parent.childNodes[at] ?? null);
    if (child.tag) update(node, child);
    else if (node.data !== String(child)) node.data = child;
  });
}

function created({ tag }) {
  if (!tag) return document.createTextNode("");
  const space = SVG_TAGS.has(tag) ? "2000/svg" : "1999/xhtml";
  return document.createElementNS(`http://www.w3.org/${space}`, tag);
}

function update(node, description) {
  const { props, children } = description;
  const old = described.get(node) ?? { props: {}, children: [] };
  described.set(node, description);
  if (children.length || old.children.length) patch(node, children);
  for (const name in { ...old.props, ...props }) {
    const value = props[name];
    // The user changes these two, so the description may be the same while the element differs.
    const current = name === "value" || name === "checked" ? node[name] : old.props[name];
    if (current === value || (name === "value" && current === String(value))) continue;
    if (name.startsWith("on")) {
      node.removeEventListener(name.slice(2), current);
      if (value) node.addEventListener(name.slice(2), value);
    } else if (PROPERTIES.has(name)) node[name] = value;
    else if ((value ?? false) === false) node.removeAttribute(name);
    else node.setAttribute(name, value);
  }
}
