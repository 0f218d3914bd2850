// Pictures that were drawn when the site was built (app/site/results.py), fetched as a figure nears the screen.
import { config } from "../base/config.js";
import { siteFile } from "../runtime/offline.js";

export function offerBuilt(figure) {
  const waiting = [...(config.site?.pictures[figure.id] ?? [])];
  for (const { keys } of waiting) for (const key of keys) figure.promised.add(key);
  const isWanted = ({ keys }) => keys.includes(figure.key);
  let isUsed = false;

  async function fetchOne(entry) {
    waiting.splice(waiting.indexOf(entry), 1);
    try {
      const { pieces, pictures } = JSON.parse(new TextDecoder().decode(await siteFile(entry.file)));
      for (const [key, picture] of Object.entries(pictures)) {
        const regions = Object.entries(picture.regions).map(([name, cut]) => [
          name,
          cut.map((piece) => pieces[piece]).join(""),
        ]);
        figure.built.set(key, { ...picture, regions: Object.fromEntries(regions) });
      }
    } catch {
      // Python will draw them instead.
      for (const key of entry.keys) figure.promised.delete(key);
    }
    figure.send();
  }

  // The first file comes unasked, and the rest once the reader has touched the figure.
  figure.addEventListener("change", async () => {
    const wanted = !figure.built.has(figure.key) && waiting.find(isWanted);
    if (wanted) await fetchOne(wanted);
    if (isUsed) return;
    isUsed = true;
    while (waiting.length) await fetchOne(waiting[0]);
  });
  const observer = new IntersectionObserver(
    (entries) => {
      if (!entries.some((entry) => entry.isIntersecting)) return;
      observer.disconnect();
      if (waiting.length) fetchOne(waiting.find(isWanted) ?? waiting[0]);
    },
    { rootMargin: "100px" },
  );
  observer.observe(figure.root);
  figure.send();
}
