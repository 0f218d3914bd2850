// What one tab keeps over a reload. A sandbox, a privacy setting or a full store forbids it.
// With `value` it is written, and null removes it. Returns whether that worked, or else what is kept.
export function keptInTab(name, value) {
  const key = `mazegap.${name}`;
  try {
    if (value === undefined) return JSON.parse(sessionStorage.getItem(key));
    if (value === null) sessionStorage.removeItem(key);
    else sessionStorage.setItem(key, JSON.stringify(value));
    return true;
  } catch {
    return null;
  }
}
