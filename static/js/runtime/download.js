// Fetches one file of the build, { url, bytes, sha256 }, and says plainly what went wrong if it can't.
// Nothing is kept or used before it has matched its hash, not even a stored copy.
import { sha256 } from "../base/sha256.js";
import { gettext } from "../base/words.js";

const STALL_SECONDS = 30;
let arrivals = 0; // of all downloads, since on a slow line one may rightly wait for the others

const fileName = (url) => url.split("/").pop();
class BadAnswer extends Error {}

export async function fileStore(siteRoot) {
  try {
    return await caches.open(`mazegap-files ${siteRoot}`);
  } catch {
    return null; // not in a sandboxed frame, nor without HTTPS
  }
}

// `onProgress` gets the share of the file that has arrived.
export async function download(file, store, onProgress = () => {}) {
  try {
    const stored = await store?.match(file.url);
    if (stored) return await checkedBody(file, stored, onProgress);
  } catch {
    await store.delete(file.url).catch(() => {});
  }
  const body = await fetchFile(file, "default", onProgress).catch((error) => {
    if (!(error instanceof BadAnswer)) throw error;
    return fetchFile(file, "reload", onProgress); // it may have come from the browser's own cache
  });
  await store?.put(file.url, new Response(body)).catch(() => {}); // storage may be full
  return body;
}

async function fetchFile(file, cache, onProgress) {
  const name = fileName(file.url);
  const watch = watchForStall();
  try {
    const response = await fetch(file.url, { cache, signal: watch.signal });
    const { ok, status } = response;
    if (status === 404 || status === 410)
      throw new BadAnswer(
        gettext("{name} is missing: the host answered {status}.", { name, status }),
      );
    if (status >= 500 || status === 429)
      throw new BadAnswer(
        gettext("The host is busy or down: it answered {status} for {name}.", { name, status }),
      );
    if (!ok)
      throw new BadAnswer(
        gettext("The host refused to send {name}: it answered {status}.", { name, status }),
      );
    return await checkedBody(file, response, onProgress);
  } catch (cause) {
    if (watch.signal.aborted)
      throw new Error(
        gettext("Nothing of {name} has arrived for {seconds} seconds. Check the connection.", {
          name,
          seconds: STALL_SECONDS,
        }),
        { cause },
      );
    if (cause instanceof BadAnswer) throw cause;
    if (origin === "null")
      throw new Error(
        gettext(
          "{name} could not be fetched. Check the connection. A sandboxed frame needs the host to allow CORS.",
          { name },
        ),
        { cause },
      );
    throw new Error(gettext("{name} could not be fetched. Check the connection.", { name }), {
      cause,
    });
  } finally {
    watch.stop();
  }
}

async function checkedBody(file, response, onProgress) {
  const body = new Uint8Array(file.bytes);
  const reader = response.body.getReader();
  let length = 0;
  // A broken connection ends the loop, and the length shows it.
  for (let chunk; (chunk = (await reader.read().catch(() => ({}))).value); length += chunk.length) {
    if (length + chunk.length <= file.bytes) body.set(chunk, length);
    arrivals += 1;
    onProgress(Math.min(1, (length + chunk.length) / file.bytes));
  }
  const name = fileName(file.url);
  if (length < file.bytes)
    throw new BadAnswer(
      gettext("{name} was cut off: {length} bytes arrived, not {bytes}.", {
        name,
        length,
        bytes: file.bytes,
      }),
    );
  if (length > file.bytes || (await sha256(body)) !== file.sha256) {
    throw new BadAnswer(
      gettext("{name} arrived damaged: it is not the file that was built.", { name }),
    );
  }
  return body;
}

// Counts ticks and not the clock, so that a laptop's sleep is not mistaken for a stall.
function watchForStall() {
  const controller = new AbortController();
  let seen = arrivals;
  let seconds = 0;
  const timer = setInterval(() => {
    seconds = arrivals === seen ? seconds + 1 : 0;
    seen = arrivals;
    if (seconds >= STALL_SECONDS) controller.abort();
  }, 1000);
  return { signal: controller.signal, stop: () => clearInterval(timer) };
}
