// What the page and the workers do with a file once they have its bytes.

export async function gunzip(bytes) {
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

// Where a script can be run from. Without an origin, as in a sandboxed frame, only data: will do.
export function scriptAddress(bytes) {
  if (origin !== "null") return URL.createObjectURL(new Blob([bytes], { type: "text/javascript" }));
  return `data:text/javascript;charset=utf-8,${encodeURIComponent(new TextDecoder().decode(bytes))}`;
}
