import { redraw } from "./dom.js";

/** A pointer left lying on a list must not keep news off the screen for good. */
const REST = 10000;

/** Knows whether someone is pointing at a list or moving through it by keyboard, so that its rows can stay put. */
export class Hold {
  #pointing = false;
  #stirred = 0;
  /** @type {HTMLElement | undefined} */
  #list;

  /** For the list's element. */
  listeners = {
    onpointerenter: () => {
      this.#pointing = true;
    },
    onpointerleave: () => {
      this.#pointing = false;
    },
    mounted: (/** @type {HTMLElement} */ list) => {
      this.#list = list;
      this.#pointing = false;
      const stir = () => {
        this.#stirred = Date.now();
      };
      for (const type of ["pointerenter", "pointermove", "focusin"]) list.addEventListener(type, stir);
      list.addEventListener("focusout", redraw);
    },
  };

  /** The place of the row that has the pointer, or else the keyboard's focus, or -1. */
  get place() {
    const rows = [...(this.#list?.children ?? [])];
    const focused = this.#list?.querySelector(":focus-visible");
    return rows.findIndex((row) => (this.#pointing ? row.matches(":hover") : row.contains(focused ?? null)));
  }

  get held() {
    return Date.now() - this.#stirred < REST && this.place >= 0;
  }
}
