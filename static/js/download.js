// Fetches one file of the build, { url, bytes }, and says plainly what went wrong if it can't.
// Files are named by their content, so a stored copy is always right.

export const fileName = (url) => String(url).split("/").pop();

export async function fileStore(siteRoot) {
  try {
    return await caches.open(`mazegap-files ${siteRoot}`);
  } catch {
    return null; // not in a sandboxed frame, nor without HTTPS
  }
}

// `onProgress` gets the share of the file that has arrived. `type` is what its MIME type must contain.
export async function download({ url, bytes }, store, onProgress = () => {}, type = "") {
  const stored = await store?.match(url);
  const response = stored ?? (await fetchFile(url, type));
  const body = new Uint8Array(bytes);
  let length = 0;
  try {
    const reader = response.body.getReader();
    for (let chunk; (chunk = (await reader.read()).value); length += chunk.length) {
      if (length + chunk.length <= bytes) body.set(chunk, length);
      onProgress(Math.min(1, (length + chunk.length) / bytes));
    }
  } catch {
    // The connection broke, which the length shows.
  }
  if (length !== bytes) {
    await store?.delete(url);
    const what = length < bytes ? "was cut off" : "is not the file that was built";
    throw new Error(`${fileName(url)} ${what}: ${length} bytes arrived, not ${bytes}.`);
  }
  if (!stored) {
    const headers = { "Content-Type": response.headers.get("Content-Type") ?? "" };
    await store?.put(url, new Response(body, { headers })).catch(() => {}); // storage may be full
  }
  return body;
}

// After a failure, the browser's own cache may hold the bad answer.
export const fetching = { cache: "default" };

async function fetchFile(url, type) {
  let response;
  try {
    response = await fetch(url, fetching);
  } catch {
    const hint = origin === "null" ? " A sandboxed frame needs the host to allow CORS." : "";
    throw new Error(`${fileName(url)} could not be fetched. Check the connection.${hint}`);
  }
  if (!response.ok) throw new Error(`${fileName(url)} is missing: the host answered ${response.status}.`);
  const sent = response.headers.get("Content-Type") ?? "none";
  if (!sent.includes(type)) {
    const wanted = type === "wasm" ? "application/wasm" : "text/javascript";
    throw new Error(`The host sends ${fileName(url)} with the MIME type ${sent}; it must be ${wanted}.`);
  }
  return response;
}
