"use strict";
// Starts a replay from the data in its page.

// Browsers refuse a flood of changes to the address: Safari takes 100 in 30 seconds.
const ADDRESS_REST = 330;

async function startReplay() {
  const bytes = Uint8Array.from(atob(byId("replay-data").textContent), (letter) => letter.charCodeAt(0));
  const unpacked = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  const viewer = new Viewer(await new Response(unpacked).json());
  showStderr(viewer.replay);
  if (viewer.replay.privateData) {
    byId("stage").after(html("p", { class: "note" }, "This game has private data, so only what each seat was shown is here."));
  }
  viewer.follow(location.hash);

  let resting = false;
  const keepAddress = async () => {
    if (resting || location.hash === viewer.linkTo(viewer.at)) return;
    history.replaceState(null, "", viewer.linkTo(viewer.at));
    resting = true;
    await pause(ADDRESS_REST);
    resting = false;
    keepAddress();
  };
  viewer.onShow = keepAddress;
  addEventListener("hashchange", (event) => viewer.follow(new URL(event.newURL).hash));
  byId("play").addEventListener("click", () => viewer.at === 1 && viewer.sound(viewer.replay.frames[0]));
}

startReplay();
