import { openDialog } from "./dialog.js";
import { h, redraw } from "./dom.js";

const HELP = {
  Anywhere: [
    ["1 2 3", "Conversations, wall, report"],
    ["/", "Search conversations"],
    ["J K", "Next or previous card or row"],
    ["?", "This list"],
  ],
  "In a meeting": [
    ["T", "Go to the transcript"],
    ["P", "Presenter view"],
    ["M", "Copy the minutes"],
    ["U", "Undo"],
  ],
  "On a card": [
    ["Enter", "Show its evidence"],
    ["W", "Why?"],
    ["C E X", "Confirm, edit, dismiss"],
  ],
  "In the transcript": [
    ["↑ ↓", "Move; with Shift, select"],
    ["Space", "Select the line"],
    ["D A Q", "Make a decision, action item or question"],
  ],
};

/**
 * Runs the shortcut for a key press, unless the press belongs to a field, a dialog or the browser.
 * @type {(event: KeyboardEvent, keys: Record<string, (() => unknown) | false | undefined>) => void}
 */
export function press(event, keys) {
  const typing = "input:not([type=range]), textarea, select, dialog[open]";
  if (event.defaultPrevented || event.altKey) return;
  if (event.target instanceof Element && event.target.closest(typing)) return;
  const action = keys[`${event.ctrlKey || event.metaKey ? "mod+" : ""}${event.key.toLowerCase()}`];
  if (!action) return;
  event.preventDefault();
  action();
  redraw();
}

/** @type {(selector: string) => Record<string, () => void>} J and K move the focus among these elements. */
export function stepKeys(selector) {
  const step = (/** @type {number} */ by) => {
    const stops = /** @type {HTMLElement[]} */ ([...document.querySelectorAll(selector)]);
    const at = stops.findIndex((stop) => (stop.closest("li") ?? stop).contains(document.activeElement));
    stops[at < 0 ? 0 : at + by]?.focus();
  };
  return { j: () => step(1), k: () => step(-1) };
}

export function showShortcuts() {
  const entry = (/** @type {string[]} */ [keys, meaning]) => [
    h(
      "dt",
      {},
      keys.split(" ").map((key) => h("kbd", {}, key)),
    ),
    h("dd", {}, meaning),
  ];
  const body = Object.entries(HELP).map(([place, keys]) =>
    h("section.shortcuts", {}, h("h3", {}, place), h("dl", {}, keys.map(entry))),
  );
  openDialog({ title: "Keyboard shortcuts", body });
}
