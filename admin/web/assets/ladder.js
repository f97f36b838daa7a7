"use strict";
// A ladder's pages: the upload form, acts that ask first, and the lecture hall's long list.

const SECONDS_A_SCREEN = 8;

function setUpUpload(form) {
  const zone = form.querySelector(".drop");
  const send = form.querySelector("[type=submit]");
  const junk = new RegExp(`^(?:${form.dataset.junk})$`, "is");
  let chosen = []; // Pairs of a path and a file.

  const sizeText = (bytes) => (bytes < 1024 ? `${bytes} bytes`
    : bytes < 1024 ** 2 ? `${(bytes / 1024).toFixed(1)} KiB` : `${(bytes / 1024 ** 2).toFixed(1)} MiB`);

  function refuse(why) {
    fill(byId("refusal"), why).hidden = !why;
    byId("sent").hidden = true;
  }

  function choose(files) {
    chosen = files.filter(([path]) => !path.split("/").some((part) => junk.test(part)));
    const size = chosen.reduce((sum, [, file]) => sum + file.size, 0);
    const what = chosen.length === 1 ? chosen[0][0] : `${chosen.length} files`;
    fill(byId("chosen"), chosen.length > 0 && [html("b", {}, what), ` · ${sizeText(size)}`]);
    const { maxSize, maxFiles } = form.dataset;
    const why = size > maxSize ? `That is ${sizeText(size)}, and an upload may be at most ${sizeText(maxSize)}.`
      : chosen.length > maxFiles ? `An upload may have at most ${maxFiles} files. Zip them.`
      : files.length && !chosen.length ? "There is nothing here but what editors and tools leave behind." : "";
    refuse(why);
    send.disabled = !chosen.length || Boolean(why);
  }

  async function walk(entry) {
    if (junk.test(entry.name)) return [];
    if (entry.isFile) return [[entry.fullPath.slice(1), await new Promise(entry.file.bind(entry))]];
    const reader = entry.createReader();
    const found = [];
    for (let batch; (batch = await new Promise(reader.readEntries.bind(reader))).length; ) {
      for (const inner of batch) found.push(...(await walk(inner)));
    }
    return found;
  }

  for (const input of form.querySelectorAll("[type=file]")) {
    input.onchange = () => {
      choose([...input.files].map((file) => [file.webkitRelativePath || file.name, file]));
      input.value = ""; // So that a mended file of the same name can be chosen again.
    };
  }
  // A file that misses the zone would replace the page.
  document.ondragover = (event) => {
    event.preventDefault();
    zone.classList.add("over");
  };
  document.ondragleave = () => zone.classList.remove("over");
  document.ondrop = async (event) => {
    event.preventDefault();
    zone.classList.remove("over");
    const found = [...event.dataTransfer.items].filter((item) => item.kind === "file").map((item) => {
      const entry = item.webkitGetAsEntry();
      return entry ? walk(entry) : [[item.getAsFile().name, item.getAsFile()]];
    });
    choose((await Promise.all(found)).flat());
  };

  form.onsubmit = (event) => {
    event.preventDefault();
    const body = new FormData();
    body.append("csrf_token", form.elements.csrf_token.value);
    for (const [path, file] of chosen) body.append("files", file, path);
    const request = new XMLHttpRequest(); // fetch does not tell how much it has sent.
    request.open("POST", form.action);
    request.setRequestHeader("Accept", "application/json");
    request.responseType = "json";
    request.upload.onprogress = ({ loaded, total }) => (byId("sent").value = loaded / total);
    request.onloadend = () => {
      if (request.response?.page) return location.assign(request.response.page);
      send.disabled = false;
      refuse(request.response?.message ?? (request.status === 413 ? "That is more than the server in front of this site takes."
        : "No answer came. If the upload is not among your versions, choose the files and send it again."));
    };
    refuse("");
    send.disabled = true;
    byId("sent").hidden = false;
    request.send(body);
  };
  choose([]);
}

// Nobody scrolls a projector, so the list turns its own pages.
function turnPage() {
  const list = byId("others");
  if (!list || list.matches(":hover, :focus")) return;
  const atEnd = list.scrollLeft + list.clientWidth >= list.scrollWidth - 2;
  list.scrollTo({ left: atEnd ? 0 : list.scrollLeft + list.clientWidth });
}

addEventListener("submit", (event) => {
  const question = event.submitter?.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});
if (document.querySelector(".hall")) setInterval(turnPage, SECONDS_A_SCREEN * 1000);
if (byId("upload")) setUpUpload(byId("upload"));
