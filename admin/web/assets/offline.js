"use strict";
// A seat's service worker. Once the command has ended, it answers with what seat.js saved,
// so that reloading the page still shows the result.

addEventListener("fetch", (event) => {
  const saved = async () => (await caches.open(registration.scope)).match(event.request, { ignoreSearch: true });
  if (event.request.method === "GET") event.respondWith(fetch(event.request).catch(async () => (await saved()) ?? Response.error()));
});
