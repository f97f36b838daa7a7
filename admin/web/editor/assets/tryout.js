"use strict";
// "Try it": starts matches between built-in bots, and shows their counts and replays.

class TryoutPanel {
  running = false;
  #tried = null;
  #report = null;

  constructor(doc) {
    this.doc = doc;
    byId("seats").onchange = () => this.drawBots();
    byId("start").onclick = () => (this.running ? doc.later("stop", () => doc.post("stop")) : this.start());
    byId("to-tryout").onclick = () => {
      byId("start").focus();
      byId("tryout").scrollIntoView();
      if (!this.running) this.start();
    };
    byId("replays").onchange = () => this.showReplay();
    byId("replay").onload = () => this.fitReplay();
    byId("theme").addEventListener("click", () => {
      byId("replay").contentDocument?.documentElement.setAttribute("data-theme", document.documentElement.dataset.theme);
    });
  }

  setGame({ seats, usualSeats }) {
    fill(byId("seats"), seats.map((count) => option(count, `${count}`))).value = usualSeats;
    byId("seats-field").hidden = seats.length < 2;
    this.drawBots();
  }

  drawBots() {
    const chosen = this.bots();
    fill(byId("bots"), Array.from({ length: byId("seats").value }, (_, seat) => {
      const menu = html("select", {}, option("greedy", "greedy bot"), option("random", "random bot"));
      menu.value = chosen[seat] ?? (seat ? "random" : "greedy");
      return html("label", {}, `Seat ${seat} `, menu);
    }));
  }

  bots() {
    return [...byId("bots").querySelectorAll("select")].map((menu) => menu.value);
  }

  markStale() {
    const { text, game } = this.doc;
    byId("stale").hidden = !this.#tried || (this.#tried.text === text && this.#tried.game === game.name);
  }

  async start() {
    if (!byId("matches").reportValidity()) return;
    this.#report = this.#tried = null;
    this.show({ running: true, planned: byId("matches").valueAsNumber, matches: [] });
    try {
      await this.doc.later("tryout", () => {}); // Edits that are on their way belong to it.
      const { text, game } = this.doc;
      let report = await this.doc.post("tryout", { bots: this.bots(), matches: byId("matches").valueAsNumber });
      this.#tried = { text, game: game.name };
      for (this.show(report); report.running; this.show(report)) {
        await pause(250);
        report = await ask("tryout");
      }
    } catch (error) {
      if (error instanceof Refused) return this.show({ matches: [], error: `It cannot be played yet: ${error.message}` });
      this.show({ matches: [] });
      this.doc.fail(error);
    }
  }

  show(report) {
    const { running, planned, matches, error } = report;
    const shown = this.#report?.matches.length ?? 0;
    [this.running, this.#report] = [Boolean(running), report];
    fill(byId("start"), running ? "Stop" : "Play");
    const progress = running ? `Playing match ${Math.min(planned, matches.length + 1)} of ${planned}…` : planned && `${matches.length} of ${planned} played`;
    if (byId("progress").textContent !== progress) fill(byId("progress"), progress);
    fill(byId("tryout-error"), error).hidden = !error;
    this.markStale();
    byId("results").hidden = !matches.length;
    if (!matches.length) fill(byId("replays"));
    if (matches.length <= shown) return;
    fill(byId("counts"), this.seatTable(report), report.triggers.length > 0 && this.triggerTable(report));
    byId("replays").append(...matches.slice(shown).map(({ turns }, at) => option(shown + at + 1, `Match ${shown + at + 1} (${turns} plies)`)));
    if (!shown) this.showReplay();
  }

  table(id, headings, rows) {
    const row = ([first, ...numbers]) => html("tr", {}, html("th", { scope: "row" }, first), numbers.map((each) => html("td", { class: "n" }, each)));
    const head = headings.map((heading, at) => html("th", { scope: "col", class: at ? "n" : undefined }, heading));
    return html("div", { class: "scroll" }, html("table", { id }, html("thead", {}, html("tr", {}, head)), html("tbody", {}, rows.map(row))));
  }

  seatTable({ seats }) {
    const row = (seat, at) => [[`Seat ${at} `, html("span", { class: "muted" }, seat.bot.replace("builtin:", ""))], seat.victory ?? 0, seat.draw ?? 0, seat.defeat ?? 0];
    return this.table("seat-counts", ["Seat", "Won", "Drew", "Lost"], seats.map(row));
  }

  triggerTable({ triggers, matches }) {
    const row = ({ line, readings, matches: count, times }) => {
      const seats = times.flatMap((fired, seat) => (fired ? [`${fired.toLocaleString("en")} for seat ${seat}`] : []));
      const detail = html("p", { class: "muted small" }, `Line ${line} · `, seats.length ? `Firings: ${seats.join(", ")}` : html("span", { class: "badge warning" }, "Never fired"));
      return [[readings.map((reading) => html("p", {}, reading)), detail], `${count} of ${matches.length}`];
    };
    return this.table("trigger-counts", ["Trigger", "Fired in"], triggers.map(row));
  }

  showReplay() {
    const number = byId("replays").value;
    fill(byId("reason"), `Seed ${number}. It ended: ${this.#report.matches[number - 1].reason}.`);
    byId("replay").contentWindow.location.replace(`replay/${number}`); // Adds nothing to the history.
  }

  // The replay is a whole page, so it loses its own header, and the frame grows with it.
  fitReplay() {
    const frame = byId("replay");
    const main = frame.contentDocument?.querySelector("main");
    if (!main) return;
    main.ownerDocument.querySelector("header.top").hidden = true;
    main.ownerDocument.head.append(html("style", {}, `main { display: flow-root; padding: 0 0.5rem 0.5rem; } .board { max-height: ${Math.round(innerHeight * 0.7)}px; }`));
    const fit = () => (frame.style.height = `${Math.min(main.offsetHeight + 2, 10 * innerHeight)}px`);
    new frame.contentWindow.ResizeObserver(() => requestAnimationFrame(fit)).observe(main);
  }
}
