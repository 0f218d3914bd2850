"""The Playground: how soon and how often it draws, and its speed against two others."""

import subprocess
import sys
import time
from statistics import median

from tests.benchmarks.report import report

# Changes settings as a control does. Returns when each new picture came, and the longest task.
TRAIN = """async (update, pauses) => {
  const root = document.querySelector("[data-figure=playground]");
  const { figure } = root;
  const [times, tasks, started] = [[], [0], performance.now()];
  new PerformanceObserver((list) => tasks.push(...list.getEntries().map((each) => each.duration)))
    .observe({ type: "longtask" });
  let { picture } = figure.state;
  await new Promise((done) => {
    figure.addEventListener("refresh", function note() {
      if (figure.state.picture === picture || root.matches(".outdated")) return;
      ({ picture } = figure.state);
      times.push(performance.now() - started);
      if (!picture.finished && times.length !== pauses) return;
      figure.removeEventListener("refresh", note);
      done();
    });
    figure.change(update);
  });
  return { times, longest: Math.max(...tasks) };
}"""
PAUSE = """async () => {
  const root = document.querySelector("[data-figure=playground]");
  const started = performance.now();
  root.querySelector("[data-control=train]").click();
  while (!root.matches(".stopped:not(.outdated)")) await new Promise((go) => setTimeout(go));
  return performance.now() - started;
}"""


def train(page, pauses=None, **settings):
    update = {"stage": "1", "at": "-1"} | {name: str(value) for name, value in settings.items()}
    return page.evaluate(f"([update, pauses]) => ({TRAIN})(update, pauses)", [update, pauses])


def by_the_command(source, seed, steps=300_000):
    arguments = f"experiment playground --seed {seed} --steps {steps}".split()
    started = time.perf_counter()
    subprocess.check_output([sys.executable, "-m", "episodes", *arguments], cwd=source)
    return time.perf_counter() - started


def in_the_browser(page, source):
    """Three seeds, each in the page and then by the command."""
    pairs = [(train(page, seed=seed), by_the_command(source, seed)) for seed in (7, 8, 9)]
    runs, native = [run for run, _ in pairs], median(seconds for _, seconds in pairs)
    first, seconds = (median(run["times"][at] / 1000 for run in runs) for at in (0, -1))
    what = "A default training in the Playground, with its tests and drawing"
    report(what, f"{seconds:.1f} s", f"the command, {native:.1f} s", seconds / native, "at most 4×")
    report("Its first picture, after a changed setting", f"{first:.2f} s", target="0.25 s")
    rate = median(len(run["times"]) / run["times"][-1] * 1000 for run in runs)
    longest = max(run["longest"] for run in runs)
    task = f"{longest:.0f} ms" if longest else "under 50 ms"
    report("Its pictures", f"{rate:.1f} a second; the page's longest task {task}", target="5")
    train(page, pauses=8, seed=10)
    report("Pause", f"{page.evaluate(PAUSE) / 1000:.2f} s", target="0.25 s")

    long = train(page, seed=11, steps=3_000_000)["times"][-1] / 1000
    report(
        "Ten times the steps", f"{long:.1f} s", f"{seconds:.1f} s", long / seconds, "at most 11×"
    )
    long = by_the_command(source, 11, 3_000_000)
    report("The same by the command", f"{long:.1f} s", f"{native:.1f} s", long / native)
    heap = page.workers[0].evaluate("memory.buffer.byteLength") / 1e6
    report("WebAssembly heap after all that", f"{heap:.0f} MB", target="under 200 MB")


def on_a_server(browser, server):
    from tests.browser import driving

    one, other = (browser.new_page() for _ in range(2))
    for page in (one, other):
        page.goto(f"{server.url}?episode=playground")
        driving.state(page)
    alone = train(one, seed=7)["times"]
    train(other, pauses=2, seed=8, steps=3_000_000, hidden=128, view=7)  # and it goes on
    beside = train(one, seed=9)["times"]
    waits = max(later - earlier for earlier, later in zip([0, *beside], beside, strict=False))
    report(
        "A default training on a server, while another visitor runs the heaviest",
        f"{beside[-1] / 1000:.1f} s; the longest wait for a picture {waits / 1000:.2f} s",
        f"alone, {alone[-1] / 1000:.1f} s",
        beside[-1] / alone[-1],
    )


def measure(playwright, ours, released):
    from tests.benchmarks.cores import KEEP_MEMORY
    from tests.benchmarks.waiting import ready
    from tests.browser import driving
    from tests.browser.hosts import ROOT, PanelServer

    with ready(playwright, ours, "playground.html", KEEP_MEMORY) as page:
        in_the_browser(page, ours.source)
    server = PanelServer(cwd=ours.source)
    try:
        with driving.launch(playwright) as browser:
            on_a_server(browser, server)
    finally:
        server.close()
    if (peers := ROOT / ".venv-smoke" / "bin" / "python").exists():
        subprocess.run([peers, "-m", __name__], cwd=ROOT, check=True)
    else:
        report("The Playground's learner against A2C", "needs the environment of `./run smoke`")


def against_a2c():
    """In CPU time, with the same batch and 64 hidden units. Ours includes its 31 tests."""
    import gymnasium
    import torch
    from stable_baselines3 import A2C
    from stable_baselines3.common.vec_env import DummyVecEnv

    import mazegap

    def make():
        env = gymnasium.make("Mazegap-v0", split="train", count=4, random_start=True, max_steps=60)
        return gymnasium.wrappers.FlattenObservation(env)

    def rate(steps, work):
        started = time.process_time()
        work()
        return steps / (time.process_time() - started)

    torch.set_num_threads(1)
    network = {"net_arch": [64], "activation_fn": torch.nn.ReLU}
    model = A2C(
        "MlpPolicy", DummyVecEnv([make] * 64), n_steps=8, policy_kwargs=network, device="cpu"
    )
    pairs = [
        (
            rate(300_000, lambda seed=seed: mazegap.experiment("playground", seed=seed)),
            rate(25_600, lambda: model.learn(25_600)),
        )
        for seed in (7, 8, 9)
    ]
    ours, theirs = map(max, zip(*pairs, strict=True))
    report(
        "The Playground's learner, on one core",
        f"{ours:,.0f} steps a second",
        f"Stable-Baselines3's A2C, {theirs:,.0f}",
        ours / theirs,
        "at least 20× faster",
    )


if __name__ == "__main__":
    against_a2c()
