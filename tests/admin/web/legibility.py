"""Measures, in the page, whether its text can be read."""

_FLAWS = """async () => {
    await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    const flaws = new Set();
    if (document.documentElement.scrollWidth > innerWidth) flaws.add("the page scrolls sideways");
    const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    while (texts.nextNode()) {
        const text = texts.currentNode, holder = text.parentElement;
        if (!text.data.trim() || holder.matches("title") || !holder.checkVisibility()) continue;
        const matrix = holder.getScreenCTM?.();
        const scale = matrix ? Math.hypot(matrix.a, matrix.b) : holder.currentCSSZoom;
        const size = parseFloat(getComputedStyle(holder).fontSize) * scale;
        if (size < 11) flaws.add(`${holder.getAttribute("class")} is ${size.toFixed(1)} px`);
        const range = new Range();
        range.selectNode(text);
        const ink = range.getBoundingClientRect(), card = holder.closest(".card");
        const box = (card ?? holder.closest(".panel") ?? document.body).getBoundingClientRect();
        const beside = ink.left < box.left - 1 || ink.right > box.right + 1;
        const below = card && ink.bottom > box.bottom + 1;
        if ((beside || below) && !holder.closest("pre")) flaws.add(`${text.data} is cut off`);
    }
    return [...flaws];
}"""


def flaws(page):
    """Text under 11 px as scaled, text that leaves its card or panel, and a sideways scroll."""
    return page.evaluate(_FLAWS)
