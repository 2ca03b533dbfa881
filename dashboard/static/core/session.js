/** @import { Grant } from "./types.js" */

const RIGHTS = {
  send: ["send"],
  view: ["view"],
  edit: ["send", "view", "edit"],
  admin: ["send", "view", "edit", "admin"],
};

export const session = {
  /** @type {Grant | null} */
  grant: null,
};

/** @type {(right: Grant["role"]) => boolean} The server enforces these. Pages only hide what would be refused. */
export const may = (right) => !!session.grant && RIGHTS[session.grant.role].includes(right);
