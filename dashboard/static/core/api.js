/** @typedef {Record<string, string | number | boolean | null | undefined>} Query */

export class ApiError extends Error {
  /**
   * @param {number} status 0 when the server could not be reached.
   * @param {string} [body]
   */
  constructor(status, body = "") {
    super(status ? (reason(body) ?? `The server answered ${status}. Try again.`) : UNREACHABLE);
    this.status = status;
  }
}

const UNREACHABLE = "The server can't be reached. Check the connection and try again.";

/** Fires "refused" when the server no longer knows this browser. */
export const access = new EventTarget();

/** @type {(body: string) => string | undefined} A proxy's error page is not JSON. */
function reason(body) {
  try {
    return JSON.parse(body).error;
  } catch {
    return undefined;
  }
}

/** @type {(path: string, query: Query) => string} Leaves out what is empty. */
export function withQuery(path, query) {
  const given = Object.entries(query).filter(([, value]) => value != null && value !== "");
  return given.length
    ? `${path}?${new URLSearchParams(given.map(([name, value]) => [name, `${value}`]))}`
    : path;
}

/** @type {(id: string, ...rest: string[]) => string} */
export const conversationPath = (...parts) => `api/conversations/${parts.map(encodeURIComponent).join("/")}`;

/** @type {(method: string, path: string, body?: unknown) => Promise<Response>} */
export async function request(method, path, body) {
  const content = body ? { body: JSON.stringify(body), headers: { "Content-Type": "application/json" } } : {};
  const response = await fetch(path, { method, cache: "no-store", ...content }).catch(() => {
    throw new ApiError(0);
  });
  if (response.status === 401) access.dispatchEvent(new Event("refused"));
  if (!response.ok) throw new ApiError(response.status, await response.text());
  return response;
}

/** @type {(path: string, query?: Query) => Promise<any>} */
export const get = async (path, query = {}) => (await request("GET", withQuery(path, query))).json();

/**
 * Uses XMLHttpRequest because `fetch` reports no progress.
 * @param {File} file
 * @param {Query} options
 * @param {(share: number) => void} progress
 * @returns {Promise<{conversations: {id: string, utterances: number}[]}>}
 */
export function upload(file, options, progress) {
  return new Promise((resolve, reject) => {
    const sending = new XMLHttpRequest();
    sending.open("POST", withQuery("api/uploads", { name: file.name, ...options }));
    sending.upload.onprogress = (event) => progress(event.loaded / event.total);
    sending.onloadend = () => {
      if (sending.status >= 200 && sending.status < 300) resolve(JSON.parse(sending.responseText));
      else reject(new ApiError(sending.status, sending.responseText));
    };
    sending.send(file);
  });
}

/** @type {(error: unknown) => string} */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));
