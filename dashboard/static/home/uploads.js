/** @import { Query } from "../core/api.js" */
import { ApiError, messageOf, upload } from "../core/api.js";
import { count } from "../core/format.js";
import { conversationLink } from "../core/routes.js";
import { may } from "../core/session.js";
import { button, field, iconButton } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { h, redraw } from "../ui/dom.js";
import { icon } from "../ui/icons.js";

/** @typedef {{file: File, sent: number, error?: unknown, made?: {id: string, utterances: number}[]}} Upload */

/** Files that were dropped or chosen. They outlive the home page, so leaving it loses no result. */
const uploads = /** @type {Map<number, Upload>} */ (new Map());
let issued = 0;
let queue = Promise.resolve();
let dragging = false;

/** @type {(file: File, options?: Query, id?: number) => void} */
function send(file, options = {}, id = ++issued) {
  /** @type {Upload} */
  const sending = { file, sent: 0 };
  uploads.set(id, sending);
  queue = queue.then(async () => {
    try {
      const { conversations } = await upload(file, options, (share) => {
        sending.sent = share;
        redraw();
      });
      sending.made = conversations;
    } catch (error) {
      sending.error = error;
    }
    redraw();
  });
  redraw();
}

export const forgetUploads = () => uploads.clear();

/** @param {AbortSignal} signal Takes files dropped anywhere on the page. */
export function acceptDrops(signal) {
  const handle = (/** @type {DragEvent} */ event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    dragging = event.type === "dragover";
    if (event.type === "drop") for (const file of event.dataTransfer.files) send(file);
    redraw();
  };
  for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
    addEventListener(type, handle, { signal });
  }
}

export function uploadButton() {
  const onchange = (/** @type {Event} */ event) => {
    const input = /** @type {HTMLInputElement} */ (event.target);
    for (const file of input.files ?? []) send(file);
    input.value = "";
  };
  return h(
    "label.button.primary",
    {},
    icon("upload"),
    "Add a transcript",
    h("input.spoken", { type: "file", multiple: true, onchange }),
  );
}

export const uploadsView = () => [
  dragging && h("div.drop", {}, icon("upload"), "Drop transcripts to analyse them"),
  uploads.size > 0 &&
    h(
      "ul.panel",
      { "aria-label": "Uploads", "aria-live": "polite" },
      [...uploads].map(([id, each]) =>
        h("li.upload", { key: id }, h("strong", {}, each.file.name), outcome(id, each)),
      ),
    ),
];

/** @type {Record<string, string>} What to do in the dialog, for each parameter that an error may name. */
const REMEDIES = {
  kind: "leave out the customer's name, or say that it is a helpdesk chat",
  customer: "give the customer's name",
  text_column: "name the column that holds the text",
  time_unit: "say which they are",
  date_order: "say which comes first",
};

/** @type {(error: unknown, file: File) => string} The server's last sentence speaks to callers of the API. */
function explained(error, file) {
  return messageOf(error)
    .replace(`${file.name}: `, "")
    .replace(/\. [^.]*the parameter `(\w+)`[^.`]*\.$/, (advice, name) =>
      name in REMEDIES ? `. Under Set options, ${REMEDIES[name]}.` : advice,
    );
}

/** @type {(id: number, each: Upload) => import("../ui/dom.js").Child} */
function outcome(id, { file, sent, error, made }) {
  const close = iconButton("close", "Clear", { onclick: () => uploads.delete(id) });
  if (error) {
    const unread = error instanceof ApiError && [400, 409, 410, 422].includes(error.status);
    const retry = unread
      ? button("Set options", { onclick: () => askOptions(id, file) })
      : button("Try again", { onclick: () => send(file, {}, id) });
    return [h("span.failure", {}, explained(error, file)), retry, close];
  }
  if (!made) {
    return [
      h("progress", { value: sent, "aria-label": `Sending ${file.name}` }),
      h("span.muted", {}, sent < 1 ? "Sending…" : "Reading…"),
    ];
  }
  const utterances = made.reduce((sum, each) => sum + each.utterances, 0);
  return [
    h("span.muted", {}, `Added ${count(made.length, "conversation")} with ${count(utterances, "utterance")}`),
    made.length === 1 && may("view") && button("Open", { href: conversationLink(made[0].id) }),
    close,
  ];
}

/** @type {(label: string, name: string, choices: Record<string, string>) => import("../ui/dom.js").Tag} */
const choice = (label, name, choices) =>
  field(
    label,
    { name },
    "select",
    Object.entries({ "": "Work it out", ...choices }).map(([value, text]) => h("option", { value }, text)),
  );

/** @type {(id: number, file: File) => void} */
function askOptions(id, file) {
  openDialog({
    title: `How to read ${file.name}`,
    body: [
      choice("It is", "kind", { meeting: "A meeting", helpdesk: "A helpdesk chat" }),
      field("The customer's name, in a chat", { name: "customer" }),
      field("The column that holds the text, in a table", { name: "text_column" }),
      choice("Times are in", "time_unit", { s: "Seconds", ms: "Milliseconds" }),
      choice("Dates begin with", "date_order", { dmy: "The day", mdy: "The month" }),
    ],
    action: "Send again",
    submit: (options) => send(file, options, id),
  });
}
