/** @import { Page } from "../core/types.js" */
import { messageOf } from "../core/api.js";
import { button, field, notice } from "../ui/controls.js";
import { h, redraw } from "../ui/dom.js";
import { logo } from "../ui/shell.js";

/** @type {(signIn: (token: string) => Promise<void>, problem: string) => Page} */
export function signInPage(signIn, problem) {
  /** @param {SubmitEvent} event */
  function onsubmit(event) {
    event.preventDefault();
    const token = new FormData(/** @type {HTMLFormElement} */ (event.target)).get("token");
    signIn(String(token).trim()).catch((error) => {
      problem = messageOf(error);
      redraw();
    });
  }

  return {
    bare: true,
    title: () => "Sign in",
    view: () =>
      h(
        "form.sign-in",
        { onsubmit },
        logo(),
        h("h1", {}, "Sign in to hearout"),
        h("p.muted", {}, "Open the link that the server printed when it started, or paste a token."),
        field("Token", { name: "token", type: "password", required: true, autofocus: true }),
        problem && notice(problem, "bad"),
        button("Sign in", { type: "submit", class: "primary" }),
      ),
  };
}
