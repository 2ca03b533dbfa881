// The server's JSON, as stream/events.py and stream/conversation/state.py define it.

/**
 * @typedef {"meeting" | "helpdesk"} Kind
 * @typedef {"customer" | "helpdesk"} Role
 * @typedef {"decision" | "action_item" | "question"} CardKind
 * @typedef {"proposed" | "decided" | "open" | "doubtful" | "dismissed"} Status
 * @typedef {Record<string, number[]>} Quality For A, E and S, the probabilities of the ratings -2 to 2.
 * @typedef {Record<string, number>} Nuggets
 * @typedef {{id: string | null, speaker: string | null, text: string}} Interim
 * @typedef {{index: number, role: Role, utterances: string[], quality: Quality}} Turn
 * @typedef {{kind: Kind, title: string | null, team: string | null, understood: boolean}} About
 * @typedef {{name: string, role: "send" | "view" | "edit" | "admin", team: string | null}} Grant
 */

/**
 * @typedef {object} Line
 * @property {string} id
 * @property {string | null} speaker
 * @property {number | null} start
 * @property {number | null} end
 * @property {string} text
 * @property {Role | null} role
 * @property {[number, number]} order
 */

/**
 * @typedef {object} Card
 * @property {string} id
 * @property {CardKind} kind
 * @property {Status} status
 * @property {string} text
 * @property {number} confidence
 * @property {string} anchor
 * @property {number | null} start
 * @property {string | null} question
 * @property {string[]} issue
 * @property {string[]} resolution
 * @property {string[]} agreement
 * @property {string[]} restated
 * @property {string[]} utterances
 * @property {string | null} proposed_by
 * @property {string[]} agreed_by
 * @property {string | null} owner
 * @property {string | null} due
 * @property {boolean} locked
 */

/**
 * @typedef {object} Alert
 * @property {string} id
 * @property {"low" | "falling" | "stalled" | "waiting"} kind
 * @property {string} reason
 * @property {number} turn
 * @property {"raised" | "acknowledged" | "cleared"} status
 */

/**
 * @typedef {{number: number} & (
 *   | ({type: "described"} & About)
 *   | {type: "utterance", utterance: Line}
 *   | {type: "retracted", id: string}
 *   | {type: "interim", interim: Interim[]}
 *   | {type: "scores", acts: Record<string, number[]>, provisional: string[]}
 *   | {type: "card", card: Card}
 *   | {type: "withdrawn", id: string}
 *   | ({type: "turn", nuggets: Nuggets[], earlier?: number} & Turn)
 *   | {type: "alert", alert: Alert}
 *   | {type: "renamed", speaker: string, name: string}
 *   | {type: "no_turns" | "ended" | "reopened" | "deleted"}
 * )} ConversationEvent
 */

/**
 * @typedef {object} Summary
 * @property {string} id
 * @property {Kind} kind
 * @property {string | null} title
 * @property {string | null} team
 * @property {boolean} understood
 * @property {number} started
 * @property {number} updated
 * @property {boolean} ended
 * @property {boolean} deleted
 * @property {number} number
 * @property {number} utterances
 * @property {number} decisions
 * @property {number} action_items
 * @property {string | null} problem
 * @property {string | null} agent
 * @property {number} turns
 * @property {string} stage
 * @property {number[][]} trend
 * @property {number | null} risk
 * @property {number | null} waiting_since
 * @property {Alert[]} alerts
 */

/**
 * What a route shows. A page stops its work when the signal that it was given aborts.
 * @typedef {object} Page
 * @property {() => string} title
 * @property {() => import("../ui/dom.js").Child} view
 * @property {() => void} [drawn] Runs after each draw, when the elements exist.
 * @property {Record<string, () => unknown>} [keys] Its shortcuts.
 * @property {boolean} [bare] Whether it goes without the navigation bar.
 */

export {};
