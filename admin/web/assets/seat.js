"use strict";
// A person's seat: follows the match as it is played, and sends back what they choose.

const SEND_TIMEOUT = 10_000;
const SAVE_TIMEOUT = 3_000;

// Saves the page for offline.js. A browser may refuse, which costs only the reload after the end.
async function savePage() {
  const { scope } = await navigator.serviceWorker.register("offline.js");
  const cache = await caches.open(scope);
  const parts = [...document.querySelectorAll("script[src], link[rel=stylesheet]")].map((part) => part.src ?? part.href);
  await Promise.all([navigator.serviceWorker.ready, cache.addAll([scope, ...parts])]);
  return cache;
}

class Seat {
  replay = { things: [], frames: [], version: 0 };
  #viewer = null;
  #chooser = null;
  #deadline = null;
  #connected = true;

  async follow() {
    const { replay } = this;
    const saving = savePage().catch(() => null);
    await Promise.race([saving, pause(SAVE_TIMEOUT)]); // The server may stop as soon as it has answered.
    setInterval(() => this.#showStatus(), 500);
    while (!replay.ending) {
      const asked = new URLSearchParams({ version: replay.version, things: replay.things.length, frames: replay.frames.length });
      const news = await fetch(`news?${asked}`).then((response) => response.json()).catch(() => null);
      this.#connected = news !== null;
      if (news && news.version !== replay.version) this.#take(news);
      this.#showStatus();
      if (!news) await pause(2000);
    }
    await (await saving)?.put("news", Response.json(replay));
  }

  #take(news) {
    const { replay } = this;
    const following = this.#viewer?.at === replay.frames.length - 1;
    const known = replay.frames.length;
    if (news.prompt?.id !== replay.prompt?.id) this.#showProblem("");
    Object.assign(replay, news, { things: replay.things.concat(news.things), frames: replay.frames.concat(news.frames) });
    this.#deadline = news.prompt && Date.now() + news.prompt.seconds * 1000;
    const viewer = this.#viewer ?? this.#open();
    // A table that has just been scored stays on view, even if the next deal came in the same news.
    const scored = following && this.#scoredFrom(known - 1);
    viewer.show(!known || news.ending ? viewer.last : following ? scored : viewer.at);
    this.#chooser.offer(news.prompt);
    if (viewer.frame.scored && viewer.at < viewer.last) this.#chooser.keepFocus(byId("present"));
  }

  // The first frame from `at` on that shows a scored table, or else the last.
  #scoredFrom(at) {
    const found = this.replay.frames.findIndex((frame, index) => index >= at && frame.scored);
    return found < 0 ? this.#viewer.last : found;
  }

  #open() {
    const { replay } = this;
    const viewer = (this.#viewer = new Viewer(replay));
    const chooser = (this.#chooser = new Chooser(viewer, (choice) => this.#send(choice)));
    viewer.onShow = () => {
      if (viewer.at === viewer.last && replay.table !== null) viewer.picture = pictureOf(replay, { views: [replay.table] }, 0);
      chooser.draw();
      this.#showStatus();
    };
    byId("present").onclick = () => {
      viewer.jump(viewer.frame.scored ? this.#scoredFrom(viewer.at + 1) : viewer.last);
      chooser.keepFocus();
    };
    byId("resign").onclick = async () => {
      if (confirm("Resign this match?") && !(await this.#post("resign"))) this.#showProblem("Your resignation did not reach the referee. Try again.");
    };
    const { cells, pieces, rows, sides } = pictureOf(replay, replay.frames[0], 0);
    const { side } = replay.players[replay.person];
    const middle = (some) => some.reduce((sum, cell) => sum + cell.y, 0) / some.length;
    const own = new Set(pieces.filter((piece) => piece.side === side).map((piece) => piece.cell));
    viewer.flipped = middle(cells.filter((cell) => own.has(cell.name))) < middle(cells) - 0.5;
    fill(byId("side"), sides[side] && `as ${sides[side]}`);
    byId("stage").before(byId("bar"));
    // On a narrow screen the side panels are far below, where only a board can do without its choices.
    const place = () => byId(NARROW.matches && rows.length ? "stage" : "players").before(byId("choices"));
    NARROW.addEventListener("change", () => {
      place();
      fitCards(byId("stage"));
    });
    place();
    return viewer;
  }

  // Whether the referee took it.
  #post(path, form = {}) {
    const request = { method: "POST", body: new URLSearchParams(form), signal: AbortSignal.timeout(SEND_TIMEOUT) };
    return fetch(path, request).then((response) => response.json()).then(({ taken }) => taken, () => false);
  }

  async #send(choice) {
    this.#showProblem("");
    this.#showStatus();
    if ((await this.#post("choose", choice)) || this.replay.prompt?.id !== choice.prompt) return;
    this.#showProblem("Your move did not reach the referee, and your clock is running. Choose again.");
    this.#chooser.offer(this.replay.prompt);
    this.#showStatus();
  }

  #showProblem(words) {
    fill(byId("problem"), words).hidden = !words;
  }

  #status() {
    const [{ replay }, viewer] = [this, this.#viewer];
    if (!this.#connected) return "Not connected: the command has ended, or cannot be reached";
    if (viewer && viewer.at < viewer.last) return viewer.frame.scored ? "The table as it was scored" : "An earlier turn";
    if (replay.ending) return "Game over";
    if (viewer?.frame.out?.includes(replay.person)) return "You are out, and the others play on";
    if (replay.resigning) return "You resign when your turn comes";
    if (replay.prompt) return this.#chooser.isAsking ? "Your turn" : "Sending your move";
    return "Waiting for the others";
  }

  #showStatus() {
    const [{ replay }, viewer, status] = [this, this.#viewer, this.#status()];
    const behind = viewer !== null && viewer.at < viewer.last;
    const left = this.#connected && this.#deadline && `${minutesText((this.#deadline - Date.now()) / 1000)} left`;
    // A screen reader would say it again each time that it was set.
    if (byId("status").textContent !== status) fill(byId("status"), status);
    byId("status").className = `badge ${status === "Your turn" ? "good" : behind || !this.#connected ? "warning" : ""}`;
    fill(byId("countdown"), left && (behind ? `${left} for your turn` : left));
    const back = viewer?.frame.scored ? "Continue" : replay.ending ? "Back to the result" : replay.prompt ? "Back to your turn" : "Back to the game";
    if (byId("present").textContent !== back) fill(byId("present"), back);
    byId("present").hidden = !behind;
    byId("resign").hidden = !viewer || Boolean(replay.ending || replay.resigning || replay.frames.at(-1).out?.includes(replay.person));
  }
}

new Seat().follow();
