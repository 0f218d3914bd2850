"""A class of 30 on one Panel server, each on a real session and websocket."""

import os
from statistics import median, quantiles
from unittest.mock import patch

from tests.benchmarks.report import report
from tests.browser import driving
from tests.browser.hosts import PanelServer

STUDENTS = 30
SECONDS = 20

# One browser can't draw thirty articles on the machine that also serves them. So one page opens
# thirty sessions, and sends what their figures would, without drawing the answers.
PLAY = """async ({ students, seconds, hog }) => {
  const join = async () => {
    const text = await (await fetch(location.pathname)).text();
    const { token } = JSON.parse(text.match(/id="config"[^>]*>(.*?)<\\/script>/s)[1]).server;
    const models = {};
    const take = ({ detail }) => (models[detail.figure] = detail);
    addEventListener("mazegap:stage", take);
    const target = document.createElement("div");
    Object.assign(target, { id: `s${Math.random()}`, hidden: true });
    document.body.append(target);
    await Bokeh.embed.embed_items({}, [{ token, elementid: target.id }]);
    while (!models["gap-chart"]) await new Promise((go) => setTimeout(go, 10));
    removeEventListener("mazegap:stage", take);
    return (figure) => {
      const model = models[figure];
      let answer;
      model.on("state", () => answer(model.state.working));
      return (edits) => new Promise((resolve) => {
        answer = resolve;
        model.turn = { number: model.state.turn + 1, edits, work: true };
      });
    };
  };
  if (!window.dials) {
    window.dials = [];
    for (let count = 0; count < 30; count += 1) dials.push((await join())("diversity-dial"));
    window.chart = (await join())("gap-chart");
  }
  const end = performance.now() + seconds * 1000;
  const waits = [];
  const student = async (show, seed) => {
    await new Promise((go) => setTimeout(go, (seed * 1000) / students));
    for (let move = seed; performance.now() < end; move += 1) {
      const started = performance.now();
      while (await show({ seed: seed + 100, n: 2 ** (move % 11) }));
      waits.push(performance.now() - started);
      await new Promise((go) => setTimeout(go, 1000));
    }
  };
  const heaviest = async () => {
    while (hog && performance.now() < end) await chart({ learner: "network", runs: 50 });
  };
  await Promise.all([heaviest(), ...dials.slice(0, students).map(student)]);
  return waits;
}"""


ROUNDS = (
    ("one visitor", 1, False),
    ("30 starting together", STUDENTS, False),
    ("30, after that", STUDENTS, False),
    ("30, and another runs the heaviest chart", STUDENTS, True),
)


def waits_on(playwright, version):
    assert version.site  # so that the server finds its built results
    with patch.dict(os.environ, MAZEGAP_CACHE=str(version.cache), PYTHONPATH=str(version.source)):
        server = PanelServer(cwd=version.source)
    try:
        browser = driving.launch(playwright)
        page = browser.new_page()
        page.goto(server.url)
        driving.state(page)
        rounds = [{"students": count, "seconds": SECONDS, "hog": hog} for _, count, hog in ROUNDS]
        waits = [page.evaluate(PLAY, each) for each in rounds]
        browser.close()
        return waits
    finally:
        server.close()


def measure(playwright, ours, released):
    both = waits_on(playwright, ours), waits_on(playwright, released)
    for (what, _, _), *waits in zip(ROUNDS, *both, strict=True):
        now, then = (quantiles(each, n=20)[-1] for each in waits)
        report(
            f"A dial move on one server: {what}",
            f"median {median(waits[0]):.0f} ms, 95th percentile {now:.0f} ms",
            f"the release, {median(waits[1]):.0f} and {then:.0f} ms",
            now / then,
        )
