/** @import { ConversationEvent, Summary } from "./types.js" */
import { redraw } from "../ui/dom.js";
import { ApiError, conversationPath, get } from "./api.js";
import { Conversation } from "./conversation.js";
import { newer, watchSummaries } from "./server.js";
import { Socket } from "./socket.js";

/** One conversation kept up to date: its history in one request, then the socket from the last number. */
export class Following {
  loading = true;
  /** @type {Summary | undefined} Events carry no clock time, so silence and waiting are read from this. */
  summary;

  /**
   * @param {string} id
   * @param {AbortSignal} signal
   */
  constructor(id, signal) {
    this.conversation = new Conversation(id);
    this.#follow(signal);
    watchSummaries(
      {
        load: () =>
          get(conversationPath(id, "summary")).then((found) => this.#describe([found]), unlessAbsent),
        changed: (summaries) => this.#describe(summaries),
      },
      signal,
    );
  }

  /** @param {Summary[]} summaries */
  #describe(summaries) {
    for (const summary of summaries) {
      if (summary.id !== this.conversation.id) continue;
      this.summary = newer(this.summary, summary);
      redraw();
    }
  }

  /** @param {AbortSignal} signal */
  async #follow(signal) {
    const { conversation } = this;
    try {
      for (const event of await get(conversationPath(conversation.id, "events"))) conversation.apply(event);
    } catch {
      // The socket brings the history too, and it keeps trying.
    }
    redraw();
    const socket = new Socket(
      {
        path: () => `${conversationPath(conversation.id, "live")}?after=${conversation.number}`,
        frame: (/** @type {ConversationEvent} */ event) => {
          conversation.apply(event);
          if (conversation.deleted) socket.close();
          redraw();
        },
        opened: () => {
          this.loading = false;
        },
      },
      signal,
    );
  }
}

/** @param {unknown} error */
function unlessAbsent(error) {
  if (!(error instanceof ApiError && error.status >= 400 && error.status < 500)) throw error;
}
