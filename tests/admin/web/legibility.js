// Lists what a reader would find wrong with the page: text that is tiny, cut off or overlapping.
async () => {
  await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  const faults = new Set();
  const width = document.documentElement.clientWidth;
  if (document.documentElement.scrollWidth > width) faults.add("the page scrolls sideways");
  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  const range = document.createRange();
  while (texts.nextNode()) {
    const node = texts.currentNode.parentElement;
    const words = texts.currentNode.data.trim().slice(0, 30);
    range.selectNodeContents(texts.currentNode);
    const box = range.getBoundingClientRect();
    if (!words || !box.width || !node.checkVisibility({ visibilityProperty: true })) continue;
    const matrix = node.getScreenCTM?.();
    const scale = matrix ? Math.hypot(matrix.a, matrix.b) : node.currentCSSZoom;
    const size = parseFloat(getComputedStyle(node).fontSize) * scale;
    if (size < 10.95) faults.add(`${size.toFixed(1)} px: ${words}`);
    let scrolls = false;
    for (let outer = node; outer && !scrolls && !matrix; outer = outer.parentElement) {
      const { overflowX, contentVisibility } = getComputedStyle(outer);
      const room = outer.getBoundingClientRect();
      scrolls = ["auto", "scroll"].includes(overflowX);
      const bounds = overflowX !== "visible" || contentVisibility === "auto" || outer.matches("td, th, .panel, .tile, .card");
      const spills = box.right > room.right + 1 || box.left < room.left - 1 || box.bottom > room.bottom + 3;
      if (bounds && !scrolls && spills) faults.add(`cut off: ${words}`);
    }
    if (!scrolls && (box.left < 0 || box.right > width)) faults.add(`off the screen: ${words}`);
  }
  const ticks = [...document.querySelectorAll(".tick")].map((tick) => tick.getBoundingClientRect()).filter((box) => box.width);
  if (ticks.some((box, at) => at && box.left < ticks[at - 1].right + 2)) faults.add("the axis labels overlap");
  return [...faults];
}
