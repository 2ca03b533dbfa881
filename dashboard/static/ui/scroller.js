/** @import { Child, Props } from "./dom.js" */
import { button } from "./controls.js";
import { h, redraw } from "./dom.js";

const NEAR_END = 24;

/** A pane that follows the speech until the reader scrolls up, and again once they return to the end. */
export class Scroller {
  /** @type {HTMLElement | undefined} */
  element;
  #top = 0;

  /** @param {boolean} following */
  constructor(following) {
    this.following = following;
  }

  /** @type {(props: Props, content: Child, live: boolean) => Child} */
  view(props, content, live) {
    const mounted = (/** @type {HTMLElement} */ element) => this.#watch(element);
    return [
      h("div.scroller", { tabindex: 0, ...props, mounted }, h("div", {}, content)),
      live &&
        !this.following &&
        button("Follow live", { icon: "down", class: "follow", onclick: () => this.follow() }),
    ];
  }

  follow() {
    this.following = true;
    this.#pin();
  }

  /** @type {(selector: string, block?: ScrollLogicalPosition) => void} */
  reveal(selector, block = "center") {
    this.following = false;
    this.element?.querySelector(selector)?.scrollIntoView({ block });
    redraw();
  }

  #pin() {
    if (!this.following || !this.element) return;
    this.element.scrollTop = this.element.scrollHeight;
    this.#top = this.element.scrollTop;
  }

  /** @param {HTMLElement} element */
  #watch(element) {
    this.element = element;
    const sizes = new ResizeObserver(() => this.#pin());
    for (const each of [element, ...element.children]) sizes.observe(each);
    element.addEventListener("scroll", () => {
      const atEnd = element.scrollHeight - element.scrollTop - element.clientHeight < NEAR_END;
      const following = atEnd || (this.following && element.scrollTop >= this.#top);
      if (following !== this.following) redraw();
      this.following = following;
      this.#top = element.scrollTop;
    });
  }
}
