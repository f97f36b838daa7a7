"use strict";
// Starts a replay from the data in its page.

async function startReplay() {
  const bytes = Uint8Array.from(atob(byId("film").textContent), (letter) => letter.charCodeAt(0));
  const unpacked = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  const theatre = new Theatre(await new Response(unpacked).json());
  showStderr(theatre.film);
  theatre.follow(location.hash);

  // Browsers limit how often the address may change, and scrubbing would pass that limit.
  let pending;
  theatre.onShow = () => {
    clearTimeout(pending);
    pending = setTimeout(() => history.replaceState(null, "", theatre.linkTo(theatre.at)), 300);
  };
  addEventListener("hashchange", () => theatre.follow(location.hash));
  byId("play").addEventListener("click", () => theatre.at === 1 && theatre.sound(theatre.film.frames[0]));
}

startReplay();
