/** @import { Child } from "./dom.js" */
import { prefer, preference } from "../core/preferences.js";
import { may, session } from "../core/session.js";
import { button, menu, segments } from "./controls.js";
import { h } from "./dom.js";
import { showShortcuts } from "./keyboard.js";

export const PLACES = [
  ["", "Conversations"],
  ["wall", "Wall"],
  ["report", "Report"],
];
const THEMES = [
  ["system", "System"],
  ["light", "Light"],
  ["dark", "Dark"],
];
const ROLES = { send: "Can send", view: "Can view", edit: "Can edit", admin: "Administrator" };

export const theme = () => preference("theme") ?? "system";

export const logo = () => h("img.logo", { src: "static/icon.svg", alt: "" });

/** @type {(current: string, signOut: () => void) => Child} */
export function navigationBar(current, signOut) {
  const { grant } = session;
  const link = (/** @type {string[]} */ [name, label]) =>
    h("a", { href: `#/${name}`, "aria-current": name === current ? "page" : null }, label);
  return h(
    "header.bar",
    {},
    h("a.brand", { href: "#/", "aria-label": "hearout" }, logo(), h("span", {}, "hearout")),
    h("nav", { "aria-label": "Main" }, may("view") && PLACES.map(link)),
    grant &&
      menu(
        "account",
        "user",
        "Account and theme",
        h("p", {}, h("strong", {}, grant.name), [ROLES[grant.role], grant.team].filter(Boolean).join(" · ")),
        segments("Theme", THEMES, theme(), (chosen) => prefer("theme", chosen)),
        may("view") &&
          button("All corrections as training data", { href: "api/corrections", download: true }),
        button("Keyboard shortcuts", { onclick: showShortcuts }),
        button("Sign out", { onclick: signOut }),
      ),
  );
}
