import { messageOf } from "../core/api.js";
import { button, iconButton } from "./controls.js";
import { h, redraw } from "./dom.js";

const SHOWN_FOR = 8000;

/** @type {{text: string, undo?: () => void, failed?: boolean} | null} */
let shown = null;
let timer = 0;

/** @type {(text: string, options?: {undo?: () => void, failed?: boolean}) => void} A failure stays until closed. */
export function toast(text, options = {}) {
  clearToast();
  shown = { text, ...options };
  if (!options.failed) timer = setTimeout(clearToast, SHOWN_FOR);
}

export function clearToast() {
  clearTimeout(timer);
  shown = null;
  redraw();
}

/** @type {(error: unknown) => void} */
export const complain = (error) => toast(messageOf(error), { failed: true });

export const toastView = () =>
  h(
    "div.toasts",
    { role: "status" },
    shown &&
      h(
        "div.toast",
        { class: shown.failed && "bad" },
        h("span", {}, shown.text),
        shown.undo && button("Undo", { icon: "undo", class: "quiet", onclick: shown.undo }),
        iconButton("close", "Close message", { onclick: clearToast }),
      ),
  );
