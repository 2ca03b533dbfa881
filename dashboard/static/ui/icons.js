import { h } from "./dom.js";

const RING = "M8 1.75a6.25 6.25 0 1 0 0 12.5a6.25 6.25 0 1 0 0-12.5";
const PATHS = {
  action_item:
    "M4 2.25h8A1.75 1.75 0 0 1 13.75 4v8A1.75 1.75 0 0 1 12 13.75H4A1.75 1.75 0 0 1 2.25 12V4A1.75 1.75 0 0 1 4 2.25M5.5 8h5M8.5 6l2 2l-2 2",
  alert: "M8 2.25l6.25 11H1.75zM8 6.75v2.5M8 11.25v.01",
  check: "M3 8.5l3.25 3.25L13 4.75",
  close: "M4 4l8 8M12 4l-8 8",
  copy: "M6 6h7.5v7.5H6zM3.5 10h-1V2.5H10v1",
  decision: `${RING}M5.5 8.25l1.75 1.75l3.25-3.75`,
  down: "M8 3v10M4 9l4 4l4-4",
  download: "M8 2.5v8M4.75 7.5L8 10.75l3.25-3.25M2.75 13.5h10.5",
  edit: "M2.75 13.25l.5-3l7.5-7.5l2.5 2.5l-7.5 7.5z",
  helpdesk: "M2.25 3h11.5v8H7.5l-3 2.5V11H2.25z",
  info: `${RING}M8 7.5v3.25M8 5.25v.01`,
  left: "M10 3.5L5.5 8l4.5 4.5",
  meeting:
    "M6 3a2.25 2.25 0 1 0 0 4.5A2.25 2.25 0 1 0 6 3M1.75 13.25a4.25 3.5 0 0 1 8.5 0M10.5 3.1a2.25 2.25 0 0 1 0 4.3M12.25 10.1c1.2.6 2 1.75 2 3.15",
  more: "M3 7.5v1M8 7.5v1M13 7.5v1",
  present: "M1.75 2.75h12.5v8H1.75zM8 10.75v2.75M5.25 13.5h5.5",
  question: `${RING}M6.25 6.5A1.75 1.75 0 1 1 8 8.25v.5M8 11v.01`,
  right: "M6 3.5L10.5 8L6 12.5",
  search: "M7 2.5a4.5 4.5 0 1 0 0 9a4.5 4.5 0 1 0 0-9M10.5 10.5l3 3",
  undo: "M5.5 3L2.5 6l3 3M2.5 6h7a3.5 3.5 0 0 1 0 7H7",
  upload: "M8 10.75v-8M4.75 5.75L8 2.5l3.25 3.25M2.75 13.5h10.5",
  user: "M8 2.5a2.5 2.5 0 1 0 0 5a2.5 2.5 0 1 0 0-5M3 13.5a5 3.75 0 0 1 10 0",
};

/** @typedef {keyof typeof PATHS} IconName */

/** @param {IconName} name */
export const icon = (name) =>
  h("svg.icon", { viewBox: "0 0 16 16", "aria-hidden": true }, h("path", { d: PATHS[name] }));
