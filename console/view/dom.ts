export type Child = Node | string | false | undefined | readonly Child[];

type Attributes = Record<string, string | number | boolean | undefined | ((event: Event) => unknown)>;

/** An HTML element. A string child is always text, and a function listens for the event that its key names. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  return furnish(document.createElement(tag), attributes, children);
}

export function shape<Tag extends keyof SVGElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): SVGElementTagNameMap[Tag] {
  return furnish(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

export function fill(parent: Element, ...children: Child[]): void {
  parent.replaceChildren();
  append(parent, children);
}

/** Fills a part of the page only when what it shows has changed, so that focus, selection and typing in it survive. */
export function slot<Shown>(parent: Element, render: (shown: Shown) => Child): (shown: Shown) => void {
  let last: string | undefined;
  return (shown) => {
    const now = JSON.stringify([shown]);
    if (now !== last) fill(parent, render(shown));
    last = now;
  };
}

/** A place for what may come, such as an error. It takes no room while it is empty. */
export function createOutlet(): HTMLElement {
  return element("div", { class: "outlet" });
}

let lastId = 0;

export function uniqueId(): string {
  return `part-${++lastId}`;
}

function furnish<Made extends Element>(made: Made, attributes: Attributes, children: Child[]): Made {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") made.addEventListener(name, value);
    else if (value !== undefined && value !== false) made.setAttribute(name, value === true ? "" : String(value));
  }
  append(made, children);
  return made;
}

function append(parent: Element, child: Child): void {
  if (typeof child === "string" || child instanceof Node) parent.append(child);
  else if (child) for (const each of child) append(parent, each);
}
