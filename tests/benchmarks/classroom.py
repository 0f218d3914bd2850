"""A class of 30 on one Panel server, each on a real session and websocket."""

from statistics import median, quantiles

from playwright.sync_api import sync_playwright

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
    while (Object.keys(models).length < 5) await new Promise((go) => setTimeout(go, 10));
    removeEventListener("mazegap:stage", take);
    return (figure) => {
      let answer;
      models[figure].on("msg:custom", (reply) => answer(JSON.parse(reply)));
      return (values) => new Promise((resolve) => {
        answer = resolve;
        models[figure].send_msg(JSON.stringify({ task: "show", values }));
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
      while ((await show({ seed: seed + 100, n: 2 ** (move % 11) })).more);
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


def measure():
    server = PanelServer()
    try:
        with sync_playwright() as playwright:
            page = driving.launch(playwright).new_page()
            page.goto(server.url)
            driving.state(page)
            alone = None
            for what, students, hog in (
                ("Server: a dial move, one visitor", 1, False),
                ("Server: 30 visitors, their mazes not yet made", STUDENTS, False),
                ("Server: 30 visitors, after that", STUDENTS, False),
                ("Server: the same, and one runs the heaviest chart", STUDENTS, True),
            ):
                waits = page.evaluate(PLAY, {"students": students, "seconds": SECONDS, "hog": hog})
                alone = alone or median(waits)
                slow = quantiles(waits, n=20)[-1]
                measured = f"median {median(waits):.0f} ms, 95th percentile {slow:.0f} ms"
                report(what, measured, f"alone, {alone:.0f} ms", median(waits) / alone)
    finally:
        server.close()
