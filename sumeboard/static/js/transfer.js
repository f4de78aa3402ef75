// Sends files to Sumeboard a few at a time, with progress, which fetch cannot report over plain HTTP.

// Leaves the browser connections for the rest of the page.
const LANES = 3;
// The server's limit. Refusing here spares the wait.
const MOST_BYTES = 200_000_000;

const lanes = Array.from({ length: LANES }, () => Promise.resolve());
let sent = 0;
let unfinished = 0;

/** Resolves with the answer's text, or rejects with an Error whose message is fit to show. */
export function post(url, fields, { about, signal, onProgress }) {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const xhr = new XMLHttpRequest();
    const fail = (message) => reject(new Error(message));
    const body = new FormData();
    for (const [name, value] of Object.entries(fields)) body.append(name, value);

    signal.addEventListener("abort", () => xhr.abort());
    xhr.upload.onprogress = ({ loaded, total }) => onProgress?.(loaded / total);
    xhr.onabort = () => reject(signal.reason);
    xhr.onerror = () => fail(`“${about}” was not added: it could not be read, or Sumeboard did not answer.`);
    xhr.onload = () => {
      if (xhr.getResponseHeader("HX-Redirect")) fail(`“${about}” was not added. Reload the page and sign in again.`);
      else if (xhr.status < 300) resolve(xhr.responseText);
      else if (xhr.getResponseHeader("Content-Type")?.startsWith("text/plain")) fail(xhr.responseText);
      else fail(`“${about}” was not added (error ${xhr.status}). Reload the page and try again.`);
    };
    xhr.open("POST", url);
    // So that a refusal comes as a sentence, not as a page.
    xhr.setRequestHeader("HX-Request", "true");
    xhr.send(body);
  });
}

export async function upload(url, fields, file, options) {
  if (file.size > MOST_BYTES) throw new Error(`“${file.name}” is too large. No file can be over ${MOST_BYTES / 1e6} MB.`);
  const lane = sent++ % LANES;
  const answer = lanes[lane].then(() => post(url, { ...fields, file }, { about: file.name, ...options }));
  unfinished++;
  lanes[lane] = answer.catch(() => {}).then(() => unfinished--);
  return answer;
}

/** A bar that is full while the server is still converting would look stuck. */
export function showProgress(bar, fraction) {
  if (fraction < 1) bar.value = fraction;
  else bar.removeAttribute("value");
}

addEventListener("beforeunload", (event) => unfinished && event.preventDefault());
