// Asking the server for long work.

/**
 * Posts a file or JSON, reports each line of progress, and gives the result.
 * @template T
 * @param {string} url
 * @param {Blob | object} content
 * @param {Job} job
 * @returns {Promise<T>}
 */
export async function request(url, content, { signal, onProgress }) {
  const json = () => new Blob([JSON.stringify(content)], { type: "application/json" });
  const body = content instanceof Blob ? content : json();
  const response = await fetch(url, { method: "POST", body, signal });
  if (!response.ok || !response.body) throw new Error(await response.text());

  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let [line, last] = ["", "{}"];
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const [rest, ...others] = chunk.value.split("\n");
    line += rest;
    for (const start of others) {
      [last, line] = [line, start];
      if (last.startsWith('{"progress"')) onProgress(JSON.parse(last).progress);
    }
  }
  signal.throwIfAborted();
  const { result, error } = JSON.parse(last);
  if (!result) throw new Error(error ?? "the server's answer broke off");
  return result;
}

/**
 * Whether the server still holds a table. Asking also keeps it there.
 * @param {Uploaded} table
 * @returns {Promise<boolean>}
 */
export async function isHeld(table) {
  return (await fetch(`api/tables/${table.id}`)).json();
}

/**
 * Frees a table on the server, even while the page is closing.
 * @param {Uploaded | null} table
 */
export function release(table) {
  // A server that has stopped holds nothing, so a failure leaves nothing to do.
  if (table) fetch(`api/tables/${table.id}`, { method: "DELETE", keepalive: true }).catch(() => {});
}
