// Replaces the page by a list of what is wrong with it as the browser has laid it out.
addEventListener("load", async () => {
  await document.fonts.ready;
  const all = (selector) => [...document.querySelectorAll(selector)];
  const unseen = (element) => {
    const { width, height } = element.getBoundingClientRect();
    return width < 1 || height < 1;
  };
  const faults = [];
  const note = (kind, elements) =>
    faults.push(...elements.map((element) => `${kind}: ${element.outerHTML.slice(0, 200)}`));

  note("unrendered formula", [...all("merror"), ...all("math").filter(unseen)]);
  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const parent = texts.currentNode.parentElement;
    if (/[$\\]|<<|<%/.test(texts.currentNode.data) && !parent.closest("pre, code, script, style")) {
      note("unrendered formula", [parent]);
    }
  }
  // A panel clips its data with an svg of its own.
  const figures = all("svg:not(svg svg)");
  note("missing figure", [
    ...all("img").filter((image) => !image.naturalWidth),
    ...figures.filter((svg) => unseen(svg) || !svg.querySelector("text")),
  ]);
  // The page is one offline file, so a link that leaves it leads nowhere.
  const isDead = (href) => !href.startsWith("#") || !document.getElementById(decodeURIComponent(href.slice(1)));
  note("dead link", all("a").filter((link) => isDead(link.getAttribute("href") ?? "")));
  faults.push(...[...document.fonts].filter((font) => font.status == "error").map((font) => `broken font: ${font.family}`));

  const counts = { formulas: all("math").length, figures: figures.length, links: all("a").length };
  document.documentElement.textContent = JSON.stringify({ faults, ...counts });
});
