// What can be done to a conversation as a whole.

/** @import { Conversation } from "../core/conversation.js" */
import { conversationPath, request } from "../core/api.js";
import { may } from "../core/session.js";
import { button, field, menu } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { complain, toast } from "../ui/toast.js";

const LONGEST_NAME = 256;
const DOWNLOADS = {
  meeting: {
    md: "Minutes as Markdown",
    docx: "Minutes for Word",
    html: "Minutes as a web page",
    "decisions.csv": "Decisions as CSV",
    "action_items.csv": "Action items as CSV",
    json: "Everything as JSON",
    "training.jsonl": "Corrections as training data",
  },
  helpdesk: {
    md: "Summary as Markdown",
    docx: "Summary for Word",
    html: "Summary as a web page",
    "scores.csv": "Scores as CSV",
    json: "Everything as JSON",
  },
};

/** @type {(conversation: Conversation, format: string) => string} */
export const exportPath = (conversation, format) => conversationPath(conversation.id, "export", format);

/** @param {Conversation} conversation */
export function conversationMenu(conversation) {
  const end = () => request("POST", conversationPath(conversation.id, "end")).catch(complain);
  return menu(
    "more",
    "more",
    "More",
    may("edit") && [
      button("Rename or merge speakers", { onclick: () => renameSpeakers(conversation) }),
      !conversation.ended && button("End conversation", { onclick: end }),
      h("hr"),
    ],
    Object.entries(DOWNLOADS[conversation.about.kind]).map(([format, label]) =>
      button(label, { icon: "download", href: exportPath(conversation, format), download: true }),
    ),
    may("admin") && [
      h("hr"),
      button("Delete conversation", { class: "bad", onclick: () => remove(conversation) }),
    ],
  );
}

/** @param {Conversation} conversation */
export async function copyMinutes(conversation) {
  if (!navigator.clipboard)
    return complain("Browsers allow copying only on HTTPS or localhost. Download the minutes instead.");
  // Safari lets the clipboard wait for its content, but not the click for the clipboard.
  const minutes = request("GET", exportPath(conversation, "md")).then(
    async (response) => new Blob([await response.text()], { type: "text/plain" }),
  );
  try {
    await Promise.all([minutes, navigator.clipboard.write([new ClipboardItem({ "text/plain": minutes })])]);
    toast("Minutes copied");
  } catch (error) {
    complain(error);
  }
}

/** @param {Conversation} conversation */
export const retitle = (conversation) =>
  openDialog({
    title: "Retitle",
    body: field("Title", {
      name: "title",
      value: conversation.title,
      required: true,
      maxlength: LONGEST_NAME,
    }),
    action: "Save",
    submit: ({ title }) =>
      request("PUT", conversationPath(conversation.id, "title"), { title: title || conversation.id }),
  });

/** @param {Conversation} conversation */
function renameSpeakers(conversation) {
  const speakers = conversation.speakers();
  const shown = speakers.map((speaker) => conversation.name(speaker));
  if (!speakers.length) return toast("This conversation names no speakers.");
  openDialog({
    title: "Speakers",
    body: [
      h("p.muted", {}, "Give two speakers the same name to merge them. Clear a name to restore it."),
      speakers.map((speaker, at) =>
        field(speaker, { name: `s${at}`, value: shown[at], maxlength: LONGEST_NAME }),
      ),
    ],
    action: "Save",
    async submit(values) {
      for (const [at, speaker] of speakers.entries()) {
        const name = values[`s${at}`] || speaker;
        if (name !== shown[at])
          await request("PUT", conversationPath(conversation.id, "speakers"), { speaker, name });
      }
    },
  });
}

/** @param {Conversation} conversation */
const remove = (conversation) =>
  openDialog({
    title: "Delete this conversation?",
    body: h(
      "p",
      {},
      `“${conversation.title}” will be removed for everyone, with its transcript and scores. This can't be undone.`,
    ),
    action: "Delete",
    danger: true,
    submit: () => request("DELETE", conversationPath(conversation.id)),
  });
