// Starts Python, keeps <html data-state> and the quiet line true, and offers a retry when it fails.
import { connectToServer, connectToWorker } from "./connect.js";
import { config } from "../base/config.js";
import { all, html, setText } from "../base/dom.js";
import { offerRetry } from "../base/failure.js";
import { gettext, number } from "../base/words.js";

const SILENCE_SECONDS = 30; // a slice of work takes a fraction of a second, so this worker is dead
const START_SECONDS = 120; // from the last byte to ready, which leaves room for an old phone
const runtimeWords = document.getElementById("runtime-words");
const runtimeBar = document.getElementById("runtime-progress");

export function superviseRuntime(figures, onReady) {
  let attempt;
  const retry = () => html.dataset.state === "failed" && start();
  const retryButton = Object.assign(offerRetry(retry), { hidden: true });

  function setState(state, words) {
    html.dataset.state = state;
    setText(runtimeWords, words);
    retryButton.hidden = state !== "failed";
    runtimeBar.hidden = state !== "loading" || !config.site;
    runtimeWords.setAttribute("aria-live", state === "failed" ? "assertive" : "off");
    for (const figure of figures)
      figure.showFailure(
        state === "failed"
          ? gettext("{failure} The pictures and your settings are kept.", { failure: words })
          : null,
      );
  }

  async function start() {
    const isRetry = Boolean(attempt);
    const controller = (attempt = new AbortController());
    const { signal } = controller;
    const lost = (cause) => {
      if (signal.aborted) return;
      controller.abort();
      for (const figure of figures) figure.disconnect();
      setState("failed", gettext("Python is not running. {cause}", { cause }));
    };
    setState(
      "loading",
      config.server ? gettext("Connecting to the server…") : gettext("Fetching Python…"),
    );
    const stillStarting = watchStart(lost, signal);
    try {
      const stages = figures.map((figure) => stageOf(figure.id, signal));
      const connect = config.server ? connectToServer : connectToWorker;
      await connect({
        lost,
        isRetry,
        signal,
        progress: progressMeter(signal, stillStarting),
        figures: figures.map(({ name, id }) => [name, id, config.language ?? "en"]),
      });
      const models = await Promise.all(stages);
      if (signal.aborted) return;
      if (config.site) for (const figure of figures) watchForSilence(figure, lost, signal);
      await Promise.all(figures.map((figure, index) => figure.connect(models[index])));
      if (signal.aborted) return;
      setState(
        "ready",
        config.server
          ? gettext("Python is running on the server.")
          : gettext("Python is running in your browser."),
      );
      onReady();
    } catch (error) {
      lost(error.message ?? error);
    }
  }

  for (const button of all(document, "[data-retry]")) button.addEventListener("click", retry);
  html.dataset.supervised = ""; // for unstarted.js
  return start;
}

function stageOf(name, signal) {
  return new Promise((resolve) => {
    addEventListener("mazegap:stage", ({ detail }) => detail.figure === name && resolve(detail), {
      signal,
    });
  });
}

// For whatever hangs without a word. The function returned gives the start its time anew.
function watchStart(lost, signal) {
  let seconds = 0;
  const timer = setInterval(() => {
    if (signal.aborted || html.dataset.state !== "loading") clearInterval(timer);
    else if (++seconds >= START_SECONDS)
      lost(gettext("It did not start within {seconds} seconds.", { seconds: START_SECONDS }));
  }, 1000);
  return () => (seconds = 0);
}

// For a worker that can't hold a lock, and one that is alive but stuck.
function watchForSilence(figure, lost, signal) {
  let timer;
  const check = (seconds) => {
    clearTimeout(timer);
    if (!figure.state.turn) return;
    // Counted in ticks, so that a laptop's sleep is not mistaken for silence.
    if (seconds >= SILENCE_SECONDS) lost(gettext("Python's worker stopped answering."));
    else timer = setTimeout(check, 1000, seconds + 1);
  };
  for (const type of ["asked", "answer"]) figure.addEventListener(type, () => check(0), { signal });
}

function progressMeter(signal, onProgress) {
  const sizes = config.site?.sizes ?? {}; // as sent, which for most files is compressed
  const total = Object.values(sizes).reduce((sum, size) => sum + size, 0);
  const arrived = {};
  return (url, share) => {
    if (signal.aborted) return;
    onProgress();
    arrived[url] = share * sizes[url];
    const sum = Object.values(arrived).reduce((a, b) => a + b, 0);
    runtimeBar.value = sum / total;
    const megabytes = (bytes) => (bytes / 1e6).toFixed(1).replace(".", number(0.5)[1]);
    setText(
      runtimeWords,
      sum < total
        ? gettext("Fetching Python: {arrived} of {total} MB", {
            arrived: megabytes(sum),
            total: megabytes(total),
          })
        : gettext("Starting Python…"),
    );
  };
}
