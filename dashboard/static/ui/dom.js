// Views describe elements, and `render` changes only what differs, so focus, scroll and selection survive.
// Strings only ever become text nodes or attribute values.

/**
 * `key` identifies an element among its siblings, `vars` sets CSS custom properties, `on…` listens, and
 * `mounted` is given the new element. Anything else is an attribute.
 * @typedef {Record<string, any>} Props
 * @typedef {{tag: string, key?: unknown, props: Props, children: Child[]}} Tag
 * @typedef {{key: unknown, inputs: unknown[], build: () => Tag}} Memo
 * @typedef {Tag | Memo | string | number | false | null | undefined | Children} Child
 * @typedef {Child[]} Children
 * @typedef {{key: unknown, node: Element | Text, tag?: Tag, inputs?: unknown[], children: Drawn[]}} Drawn
 */

const SVG = new Set(["svg", "g", "path", "circle", "rect", "line", "polyline", "text", "title"]);
/** @type {WeakMap<Element, Drawn[]>} */
const roots = new WeakMap();
let draw = () => {};
let due = false;

/** @type {(selector: string, props?: Props, ...children: Child[]) => Tag} The selector is `tag.class.class`. */
export function h(selector, props = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  if (props.class) classes.push(props.class);
  return { tag, key: props.key, props: { ...props, class: classes.join(" ") || null }, children };
}

/** @type {(key: unknown, inputs: unknown[], build: () => Tag) => Memo} Builds again only when an input changes. */
export const memo = (key, inputs, build) => ({ key, inputs, build });

/** @param {() => void} drawApp */
export function drawWith(drawApp) {
  draw = drawApp;
  redraw();
}

/** Draws the app in the next frame, however often it is asked. Every listener in a view does this. */
export function redraw() {
  if (due) return;
  due = true;
  const run = () => {
    cancelAnimationFrame(frame);
    clearTimeout(timer);
    due = false;
    draw();
  };
  const frame = requestAnimationFrame(run);
  // A tab in the background gets no frames, and its title must still count the alerts.
  const timer = setTimeout(run, 1000);
}

/** Draws the app at once, for code that goes on to focus or measure something new. */
export const drawNow = () => draw();

/** @type {(root: Element, view: Child) => void} */
export function render(root, view) {
  const focused = document.activeElement;
  roots.set(root, patchChildren(root, roots.get(root) ?? [], [view]));
  // Moving an element takes the focus from it, and one that changes parent is made again.
  if (focused instanceof HTMLElement && focused !== document.activeElement) {
    (focused.isConnected ? focused : document.getElementById(focused.id))?.focus({ preventScroll: true });
  }
}

/** @type {(parent: Element, before: Drawn[], children: Child[]) => Drawn[]} */
function patchChildren(parent, before, children) {
  const unused = new Map(before.map((drawn) => [drawn.key, drawn]));
  /** @type {Drawn[]} */
  const after = [];
  /** @type {(child: Child, place: string) => void} */
  const visit = (child, place) => {
    if (Array.isArray(child)) {
      for (let at = 0; at < child.length; at++) visit(child[at], `${place}.${at}`);
    } else if (child || child === 0) {
      const key = typeof child === "object" && child.key !== undefined ? `=${child.key}` : place;
      const old = unused.get(key);
      const drawn = patch(old, child, key);
      if (drawn.node === old?.node) unused.delete(key);
      after.push(drawn);
    }
  };
  visit(children, "");
  for (const drawn of unused.values()) drawn.node.remove();
  let next = parent.firstChild;
  for (const { node } of after) {
    // Stepping over a node that has moved down spares moving all those that it passed.
    if (node === next || node === next?.nextSibling) next = node.nextSibling;
    else parent.insertBefore(node, next);
  }
  return after;
}

/** @type {(old: Drawn | undefined, view: Tag | Memo | string | number, key: unknown) => Drawn} */
function patch(old, view, key) {
  if (typeof view !== "object") {
    if (!(old?.node instanceof Text)) return { key, node: new Text(String(view)), children: [] };
    if (old.node.data !== String(view)) old.node.data = String(view);
    return old;
  }
  if ("build" in view) {
    const { inputs } = view;
    if (old?.inputs?.length === inputs.length && old.inputs.every((was, at) => was === inputs[at]))
      return old;
    return Object.assign(patch(old, view.build(), key), { inputs });
  }
  /** @type {Drawn} */
  const drawn = old?.tag?.tag === view.tag ? old : { key, node: create(view.tag), children: [] };
  const element = /** @type {HTMLElement} */ (drawn.node);
  const was = drawn.tag?.props ?? {};
  drawn.tag = view;
  drawn.inputs = undefined;
  drawn.children = patchChildren(element, drawn.children, view.children);
  for (const name in was) if (!(name in view.props)) setProp(element, name, null);
  for (const name in view.props) {
    if ((view.props[name] ?? null) !== (was[name] ?? null)) setProp(element, name, view.props[name]);
  }
  if (drawn !== old) view.props.mounted?.(element);
  return drawn;
}

/** @param {string} tag */
function create(tag) {
  return SVG.has(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
}

/** @type {(element: HTMLElement, name: string, value: any) => void} */
function setProp(element, name, value) {
  if (name === "key" || name === "mounted") return;
  if (name === "vars") {
    for (const each in value) element.style.setProperty(`--${each}`, value[each]);
  } else if (name.startsWith("on")) {
    const listener = (/** @type {Event} */ event) => {
      value(event);
      redraw();
    };
    Reflect.set(element, name, value ? listener : null);
  } else if (name === "value") {
    if (Reflect.get(element, name) !== value) Reflect.set(element, name, value ?? "");
  } else if (value == null || (value === false && !name.startsWith("aria-"))) {
    element.removeAttribute(name);
  } else {
    element.setAttribute(name, value === true && !name.startsWith("aria-") ? "" : value);
  }
}
