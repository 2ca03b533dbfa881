/** @import { Child } from "./dom.js" */
import { messageOf } from "../core/api.js";
import { button, notice } from "./controls.js";
import { h, render } from "./dom.js";

/**
 * Opens a modal form. It stays open, with the reason and all that was typed, if `submit` fails.
 * @param {object} form
 * @param {string} form.title
 * @param {Child} form.body
 * @param {string} [form.action] The submit button's label. Without it the dialog only informs.
 * @param {boolean} [form.danger]
 * @param {(values: Record<string, string>) => unknown} [form.submit]
 */
export function openDialog({ title, body, action, danger, submit }) {
  const dialog = document.body.appendChild(document.createElement("dialog"));
  let problem = "";
  let busy = false;

  /** @param {SubmitEvent} event */
  async function onsubmit(event) {
    event.preventDefault();
    if (busy) return;
    busy = true;
    const entered = [...new FormData(/** @type {HTMLFormElement} */ (event.target))];
    try {
      await submit?.(Object.fromEntries(entered.map(([name, value]) => [name, String(value).trim()])));
      dialog.close();
    } catch (error) {
      problem = messageOf(error);
      draw();
    }
    busy = false;
  }

  /** @param {KeyboardEvent} event */
  function onkeydown(event) {
    const { target, key, shiftKey, isComposing } = event;
    if (target instanceof HTMLTextAreaElement && key === "Enter" && !shiftKey && !isComposing) {
      event.preventDefault();
      target.form?.requestSubmit();
    }
  }

  const draw = () =>
    render(
      dialog,
      h(
        "form",
        { onsubmit, onkeydown },
        h("h2", { id: "dialog-title" }, title),
        body,
        problem && notice(problem, "bad"),
        h(
          "div.row.end",
          {},
          button(action ? "Cancel" : "Close", { onclick: () => dialog.close() }),
          action && button(action, { type: "submit", class: danger ? "danger" : "primary" }),
        ),
      ),
    );

  draw();
  dialog.setAttribute("aria-labelledby", "dialog-title");
  dialog.onclose = () => dialog.remove();
  dialog.showModal();
}

export function closeDialogs() {
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
}
