"use strict";
// The text being edited, its history, and the requests that change it, which go one at a time.

class Refused extends Error {}
class Disconnected extends Error {}

async function ask(path, body) {
  const post = body && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  // Under the page's own policy, some browsers would send no origin.
  const response = await fetch(path, { ...post, referrerPolicy: "same-origin" }).catch(() => null);
  if (!response) throw new Disconnected();
  if (response.status === 413) throw new Refused("the text is too large for a trigger file");
  if (!response.ok) throw new Refused(`the editor failed (status ${response.status}); see its terminal`);
  const answer = await response.json();
  if (answer.refused) throw new Refused(answer.refused);
  return answer;
}

class TriggerDocument {
  text = "";
  saved = ""; // The text of `version`, which is empty for a file that does not exist yet.
  version = "";
  game = null;
  past = [];
  future = [];
  #typingIn = null;
  #waiting = new Set();
  #queue = Promise.resolve();

  // `show(review, change)` follows each change, and `fail(error)` each failure.
  constructor(show, fail) {
    Object.assign(this, { show, fail });
  }

  get busy() {
    return this.#waiting.size > 0;
  }

  isWaiting(key) {
    return this.#waiting.has(key);
  }

  // A task reads its input when it runs, so a second with the same key would add nothing.
  later(key, task) {
    if (this.#waiting.has(key)) return this.#queue;
    this.#waiting.add(key);
    return (this.#queue = this.#queue.then(() => (this.#waiting.delete(key), task())).catch(this.fail));
  }

  post(path, extra) {
    return ask(path, { text: this.text, version: this.version, game: this.game?.name ?? "", ...extra });
  }

  async open(path) {
    const { text, saved, version } = await ask(path);
    Object.assign(this, { saved, version });
    await (this.opened ? this.edit({ text }) : this.refresh(text));
    this.opened = true;
  }

  async chooseGame(name) {
    this.game = await this.post("game", { game: name });
  }

  // `what` has a `change` or a new `text`. All that is typed in one `field` is one step to undo.
  async edit(what, field = null) {
    const review = await this.post("review", what);
    if (review.text !== this.text) {
      if (!field || field !== this.#typingIn) this.past.push(this.text);
      [this.future, this.#typingIn, this.text] = [[], field, review.text];
    }
    this.show(review, what.change, field);
  }

  async refresh(text = this.text) {
    const review = await this.post("review", { text });
    [this.text, this.#typingIn] = [review.text, null];
    this.show(review);
  }

  async step(from, to) {
    if (!from.length) return;
    to.push(this.text);
    this.text = from.pop();
    await this.refresh();
  }

  async save() {
    const text = this.text;
    const answer = await this.post("save");
    if (!answer.changedOnDisk) [this.saved, this.version] = [text, answer.version];
    return answer;
  }
}
