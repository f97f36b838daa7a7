"use strict";
// Starts a replay from the data in its page.

async function startReplay() {
  const bytes = Uint8Array.from(atob(byId("replay-data").textContent), (letter) => letter.charCodeAt(0));
  const unpacked = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  const viewer = new Viewer(await new Response(unpacked).json());
  showStderr(viewer.replay);
  if (viewer.replay.privateData) {
    byId("stage").after(html("p", { class: "note" }, "This game has private data, so only what each seat was shown is here."));
  }
  viewer.follow(location.hash);

  // Browsers limit how often the address may change, and scrubbing would pass that limit.
  let pending;
  viewer.onShow = () => {
    clearTimeout(pending);
    pending = setTimeout(() => history.replaceState(null, "", viewer.linkTo(viewer.at)), 300);
  };
  addEventListener("hashchange", () => viewer.follow(location.hash));
  byId("play").addEventListener("click", () => viewer.at === 1 && viewer.sound(viewer.replay.frames[0]));
}

startReplay();
