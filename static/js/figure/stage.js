// In one of our pages the figure is already there, so the component hands it its model.
export function render({ model }) {
  window.dispatchEvent(new CustomEvent("mazegap:stage", { detail: model }));
}
