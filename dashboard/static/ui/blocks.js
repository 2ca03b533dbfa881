/** @import { Child } from "./dom.js" */
import { h, redraw } from "./dom.js";

const AHEAD = "1500px 0px";

/**
 * A list in a `.scroller`, in blocks, of which the browser lays out only those near the screen. In a list too
 * long to keep whole, the others are empty and only hold their height.
 */
export class Blocks {
  /** @type {Set<number>} */
  #near = new Set();
  /** @type {Map<number, number>} */
  #heights = new Map();
  /** @type {IntersectionObserver | undefined} */
  #observer;

  /**
   * @param {object} shape
   * @param {number} shape.size Items in a block.
   * @param {number} shape.height A usual item's, in pixels.
   * @param {number} shape.whole Up to this many items are all in the page, where the browser can search them.
   */
  constructor(shape) {
    this.shape = shape;
  }

  /**
   * @template Item
   * @param {Item[]} items
   * @param {number[]} needed The places of items that must be in the page, wherever it is scrolled to.
   * @param {(item: Item, at: number) => Child} itemView
   */
  view(items, needed, itemView) {
    const { size, height, whole } = this.shape;
    const filled = new Set([0, items.length - 1, ...needed].map((at) => Math.floor(at / size)));
    // An element is mounted before it joins the page.
    const mounted = (/** @type {Element} */ block) => queueMicrotask(() => this.#watch(block));
    return Array.from({ length: Math.ceil(items.length / size) }, (_, block) => {
      const [first, end] = [block * size, Math.min((block + 1) * size, items.length)];
      const vars = { height: `${this.#heights.get(block) || (end - first) * height}px` };
      return h(
        "div.block",
        { "data-block": block, vars, mounted },
        (items.length <= whole || filled.has(block) || this.#near.has(block)) &&
          items.slice(first, end).map((item, at) => itemView(item, first + at)),
      );
    });
  }

  /** @param {Element} element */
  #watch(element) {
    this.#observer ??= new IntersectionObserver((entries) => this.#moved(entries), {
      root: element.closest(".scroller"),
      rootMargin: AHEAD,
    });
    this.#observer.observe(element);
  }

  /** @param {IntersectionObserverEntry[]} entries */
  #moved(entries) {
    for (const { target, isIntersecting, boundingClientRect } of entries) {
      const block = Number(target.getAttribute("data-block"));
      if (isIntersecting) this.#near.add(block);
      else if (this.#near.delete(block)) this.#heights.set(block, boundingClientRect.height);
    }
    redraw();
  }
}
