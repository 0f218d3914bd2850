// The browser half of Panel's Stage component: it hands its model to the figure of that name.
export function render({ model }) {
  window.dispatchEvent(new CustomEvent("mazegap:stage", { detail: model }));
}
