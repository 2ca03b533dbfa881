/** @import { Child } from "./dom.js" */
import { segments } from "./controls.js";
import { h } from "./dom.js";

/** Two panes side by side. A narrow screen has room for one, and a switch between them. */
export class Panes {
  shown = "right";

  /** @param {string[]} names */
  constructor(...names) {
    this.options = [
      ["left", names[0]],
      ["right", names[1]],
    ];
  }

  /** @type {(left: Child, right: Child) => Child} */
  view(left, right) {
    const choose = (/** @type {string} */ side) => {
      this.shown = side;
    };
    return [
      h("div.pane-switch", {}, segments("Pane", this.options, this.shown, choose)),
      h(
        "div.panes",
        { "data-shown": this.shown },
        h("div.pane.left", {}, left),
        h("div.pane.right", {}, right),
      ),
    ];
  }
}
