"use strict";
// A person's seat: follows the match as it is played, and sends back what they choose.

async function takeSeat() {
  const replay = { things: [], frames: [] };
  let version = 0;
  let deadline = null;
  let viewer, chooser;

  const showStatus = () => {
    const left = deadline && `Your turn: ${minutesText((deadline - Date.now()) / 1000)} left`;
    fill(byId("status"), replay.ending ? "Game over" : left || "Waiting for the others").classList.toggle("good", Boolean(left));
  };

  async function send(prompt, section, choice, text) {
    deadline = null;
    showStatus();
    const body = new URLSearchParams({ prompt, section, choice, text });
    if (!(await fetch("choose", { method: "POST", body }).catch(() => null))) chooser.offer(replay.prompt);
  }

  function open() {
    viewer = new Viewer(replay);
    chooser = new Chooser(viewer, send);
    viewer.onShow = () => chooser.draw();
    const { cells, pieces, rows } = pictureOf(replay, replay.frames[0], 0);
    const middle = (some) => some.reduce((sum, cell) => sum + cell.y, 0) / some.length;
    const own = new Set(pieces.filter((piece) => piece.side === replay.players[replay.person].side).map((piece) => piece.cell));
    viewer.flipped = middle(cells.filter((cell) => own.has(cell.name))) < middle(cells) - 0.5;
    if (rows.length) byId("stage").before(byId("choices")); // Cards need the width.
  }

  setInterval(showStatus, 500);
  while (!replay.ending) {
    const asked = new URLSearchParams({ version, things: replay.things.length, frames: replay.frames.length });
    const news = await fetch(`news?${asked}`).then((response) => response.json()).catch(() => null);
    byId("connection").hidden = news !== null;
    if (!news) await pause(2000);
    if (!news || news.version === version) continue;
    const following = !viewer || viewer.at === viewer.last;
    version = news.version;
    Object.assign(replay, news, { things: replay.things.concat(news.things), frames: replay.frames.concat(news.frames) });
    deadline = news.prompt && Date.now() + news.prompt.seconds * 1000;
    if (!viewer) open();
    viewer.show(following || news.ending ? viewer.last : viewer.at);
    chooser.offer(news.prompt);
    showStatus();
  }
}

takeSeat();
