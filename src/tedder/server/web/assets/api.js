// Calls to the server. Each failure becomes an Error whose message says what to do.

export const session = { channel: sessionStorage.getItem("channel") };
const UNREACHABLE = "The server cannot be reached. Check that it is running, and try again.";
let waits = 0;

// Tabs share one cookie, so each says whom it was drawn for, and the server refuses it once that is someone else.
// Only what the user does tells the time zone, or a browser left open elsewhere would keep taking it back.
const headers = (isQuiet) => ({
  ...(!isQuiet && { "Tedder-Zone": Intl.DateTimeFormat().resolvedOptions().timeZone }),
  ...(session.user && { "Tedder-User": encodeURIComponent(session.user) }),
  ...(session.channel && { "Tedder-Channel": encodeURIComponent(session.channel) }),
});

/** Drops all that the tab shows and keeps of its user, and starts again as whoever is signed in now. */
export function leave(isSignedOut) {
  document.body.hidden = true;
  sessionStorage.clear();
  isSignedOut ? location.replace(`/signin${location.hash}`) : location.reload();
}

function failure(status, body) {
  if (status === 401) leave(body?.error?.code !== "other_user");
  return new Error(body?.error?.message ?? `The server answered ${status}. Try again in a moment.`);
}

async function send(method, path, body, isQuiet) {
  const options = { method, headers: { ...headers(isQuiet), "Content-Type": "application/json" }, body: body && JSON.stringify(body) };
  const reply = await fetch(path, options).catch(() => Promise.reject(new Error(UNREACHABLE)));
  if (!reply.ok) throw failure(reply.status, await reply.json().catch(() => null));
  return reply;
}

async function call(method, path, body, isQuiet) {
  const show = (change) => (document.querySelector(".working").hidden = !(waits += isQuiet ? 0 : change));
  show(1);
  try {
    return await (await send(method, path, body, isQuiet)).json();
  } finally {
    show(-1);
  }
}

export const get = (path, isQuiet) => call("GET", path, undefined, isQuiet);
export const post = (path, body = {}, isQuiet) => call("POST", path, body, isQuiet);
export const remove = (path) => call("DELETE", path);

/** Server-sent events, each as its name and data. They just end if the connection breaks or `signal` aborts. */
export async function* events(method, path, body, signal) {
  const text = (await send(method, path, body)).body.pipeThrough(new TextDecoderStream(), { signal });
  const reader = text.getReader();
  let rest = "";
  for (let part; !(part = await reader.read().catch(() => ({ done: true }))).done; ) {
    const whole = (rest + part.value).split("\n\n");
    rest = whole.pop();
    for (const [, name, data] of whole.map((each) => each.match(/^event: (\w+)\ndata: (.*)$/s)).filter(Boolean)) yield [name, JSON.parse(data)];
  }
}

/** Not by fetch, which cannot tell how far an upload is. */
export function upload(file, onProgress) {
  const body = new FormData();
  body.append("purpose", "assistants");
  body.append("file", file);
  return new Promise((resolve, reject) => {
    const request = Object.assign(new XMLHttpRequest(), { responseType: "json" });
    request.open("POST", "/v1/files");
    for (const header of Object.entries(headers())) request.setRequestHeader(...header);
    request.upload.onprogress = (event) => onProgress(event.loaded / event.total);
    request.onload = () => (request.status === 200 ? resolve(request.response) : reject(failure(request.status, request.response)));
    request.onerror = () => reject(new Error("It could not be sent. If it is a folder, drop its files instead; otherwise try again."));
    request.send(body);
  });
}
