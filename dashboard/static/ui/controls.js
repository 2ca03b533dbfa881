/** @import { Child, Props, Tag } from "./dom.js" */
/** @import { IconName } from "./icons.js" */
import { h } from "./dom.js";
import { icon } from "./icons.js";

/** @type {(label: string, props: Props & {icon?: IconName}) => Tag} With `href` it is a link. */
export function button(label, { icon: name, ...props }) {
  const content = [name && icon(name), h("span.label", {}, label)];
  return props.href
    ? h("a.button", props, content)
    : h("button.button", { type: "button", ...props }, content);
}

/** @type {(name: IconName, label: string, props: Props) => Tag} */
export const iconButton = (name, label, props) =>
  h(
    "button.button.quiet.square",
    { type: "button", "aria-label": label, title: label, ...props },
    icon(name),
  );

/** @type {(label: string, options: string[][], value: string, choose: (value: string) => void) => Tag} */
export const select = (label, options, value, choose) =>
  h(
    "select",
    { "aria-label": label, value, onchange: (/** @type {Event} */ event) => choose(typed(event)) },
    options.map(([option, text]) => h("option", { key: option, value: option }, text)),
  );

/** @type {(label: string, options: string[][], value: string, choose: (value: string) => void) => Tag} */
export const segments = (label, options, value, choose) =>
  h(
    "div.segments",
    { role: "group", "aria-label": label },
    options.map(([option, text]) =>
      h("button", { type: "button", "aria-pressed": option === value, onclick: () => choose(option) }, text),
    ),
  );

/** @type {(label: string, props: Props, tag?: string, ...children: Child[]) => Tag} */
export const field = (label, props, tag = "input", ...children) =>
  h(
    "label.field",
    {},
    h("span", {}, label),
    h(tag, { autocomplete: "off", dir: "auto", ...props }, children),
  );

/** @type {(event: Event) => string} */
export const typed = (event) => /** @type {HTMLInputElement} */ (event.target).value;

/** @type {(text: Child, tone?: string) => Tag} */
export const chip = (text, tone) => h("span.chip", { class: tone }, text);

/** @type {(text: string) => Tag} Words for a screen reader alone. */
export const spoken = (text) => h("span.spoken", {}, text);

/** @type {(text: Child, tone?: "bad" | "warn") => Tag} */
export const notice = (text, tone) =>
  h(
    "p.notice",
    { class: tone, role: tone === "bad" ? "alert" : "status" },
    icon(tone ? "alert" : "info"),
    h("span", {}, text),
  );

/** @type {(name: IconName, heading: string, ...rest: Child[]) => Tag} */
export const emptyState = (name, heading, ...rest) =>
  h("div.empty", {}, icon(name), h("h2", {}, heading), rest);

/** @type {(title: string, lead: Child, ...controls: Child[]) => Tag} */
export const pageHeading = (title, lead, ...controls) =>
  h(
    "div.page-heading",
    {},
    h("div", {}, h("h1", {}, title), h("p.muted", {}, lead)),
    h("div.row", {}, controls),
  );

/**
 * A button that opens a list of buttons and links. The browser closes it on Escape or a click outside.
 * @type {(id: string, name: IconName, label: string, ...items: Child[]) => Child}
 */
export function menu(id, name, label, ...items) {
  const place = (/** @type {Event} */ event) => {
    const list = /** @type {HTMLElement} */ (event.currentTarget);
    const opener = list.previousElementSibling?.getBoundingClientRect();
    list.style.top = `${(opener?.bottom ?? 0) + 4}px`;
    list.style.right = `${Math.max(8, innerWidth - (opener?.right ?? 0))}px`;
  };
  // Closing first hands the focus back to the opener, where a dialog will return it.
  const mounted = (/** @type {HTMLElement} */ list) =>
    list.addEventListener(
      "click",
      ({ target }) => target instanceof Element && target.closest(".button") && list.hidePopover(),
      { capture: true },
    );
  return [
    iconButton(name, label, { popovertarget: id }),
    h(
      "div.menu",
      { id, popover: "auto", role: "group", "aria-label": label, onbeforetoggle: place, mounted },
      items,
    ),
  ];
}
