"use strict";

// Search, filters, sorting and paging for a table. Its rows are its only data.
function makeInteractive(listing) {
  const firstShown = 50;
  const leastPrinted = 500;
  const body = listing.querySelector("tbody");
  const headings = [...listing.querySelectorAll("th")];
  const search = listing.querySelector("[type=search]");
  const conclusion = listing.querySelector("select");
  const leasts = [...listing.querySelectorAll("[type=number]")];
  const more = listing.querySelector(".more");
  const lines = [...body.rows].map((row, index) => ({
    row,
    index,
    text: row.cells[0].textContent.trim().toLowerCase(),
    conclusion: row.querySelector("b")?.textContent,
    keys: [...row.cells].map((cell) => Number(cell.dataset.key ?? -Infinity)),
  }));
  let shown = firstShown;

  function update() {
    // `age = 40` and `age=40` are one word, so that they find that condition.
    const tight = (text) => text.replace(/\s*([=<>])\s*/g, "$1");
    const words = tight(search.value.toLowerCase()).split(/\s+/);
    const bounds = leasts.filter((input) => input.value !== "").map((input) => ({
      column: headings.findIndex((heading) => heading.textContent === input.dataset.heading),
      least: Number(input.value),
    }));
    const kept = new Set();
    for (const line of lines) {
      const text = tight(line.text);
      const matches =
        words.every((word) => text.includes(word)) &&
        (!conclusion?.value || conclusion.value === line.conclusion) &&
        bounds.every(({ column, least }) => line.keys[column] >= least);
      if (matches) kept.add(line.index);
      line.row.hidden = !matches || kept.size > shown;
    }
    const number = (count) => count.toLocaleString("en");
    listing.querySelector("[role=status]").textContent =
      `Showing ${number(Math.min(shown, kept.size))} of ${number(kept.size)}` +
      (kept.size < lines.length ? " that match" : "");
    more.hidden = kept.size <= shown;
    listing.dispatchEvent(new CustomEvent("filtered", { bubbles: true, detail: kept }));
  }

  function sortBy(column) {
    const was = headings[column].getAttribute("aria-sort");
    const ascending = was ? was === "descending" : column === 0;
    for (const heading of headings) heading.removeAttribute("aria-sort");
    headings[column].setAttribute("aria-sort", ascending ? "ascending" : "descending");
    const byText = new Intl.Collator("en", { numeric: true }).compare;
    const compare = (a, b) =>
      column === 0 ? byText(a.text, b.text) : a.keys[column] - b.keys[column];
    lines.sort((a, b) => (ascending ? compare(a, b) : compare(b, a)) || a.index - b.index);
    body.append(...lines.map((line) => line.row));
    update();
  }

  headings.forEach((heading, column) => heading.addEventListener("click", () => sortBy(column)));
  listing.querySelector(".controls").addEventListener("input", () => {
    shown = firstShown;
    update();
  });
  more.addEventListener("click", () => {
    shown *= 4;
    update();
  });
  addEventListener("beforeprint", () => {
    shown = Math.max(shown, leastPrinted);
    update();
  });
  update();
}

document.querySelectorAll(".interactive").forEach(makeInteractive);

// Paper cannot be unfolded.
addEventListener("beforeprint", () => {
  const closed = document.querySelectorAll("details:not([open])");
  closed.forEach((details) => (details.open = true));
  addEventListener("afterprint", () => closed.forEach((details) => (details.open = false)), {
    once: true,
  });
});
