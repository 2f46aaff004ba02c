// Asking the app's server.

const STUDY = document.querySelector("meta[name=study]").content;

/** A file is sent as it is, and anything else as JSON. Throws what to tell the reader. */
export async function ask(method, address, content) {
  const isFile = content instanceof Blob;
  const kind = isFile ? "application/octet-stream" : "application/json";
  const response = await fetch(address, {
    method,
    headers: { "X-Study": STUDY, "Content-Type": kind },
    body: isFile ? content : JSON.stringify(content),
  }).catch(() => {
    throw new Error("the app does not answer; start it again if its window was closed");
  });
  const answer = await response.json().catch(() => null);
  if (response.ok) return answer;
  const problem = new Error(answer?.detail ?? response.statusText);
  throw Object.assign(problem, { status: response.status });
}
