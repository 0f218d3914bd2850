// What the builder or the server tells one of our pages. A figure in somebody else's page has none.
export const config = JSON.parse(document.getElementById("config").textContent);
