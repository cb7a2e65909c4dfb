const nodes = [...document.querySelectorAll(".node")];
const panels = document.querySelectorAll(".panel");
const edges = [...document.querySelectorAll(".edges > g")];

function choose(chosen) {
  nodes.forEach((node, index) => {
    node.setAttribute("aria-checked", index === chosen);
    node.setAttribute("tabindex", index === chosen ? 0 : -1);
    panels[index].hidden = index !== chosen;
  });
  for (const edge of edges) {
    const leaves = +edge.dataset.from === chosen;
    edge.setAttribute("class", leaves ? "out" : +edge.dataset.to === chosen ? "in" : "");
    if (leaves) edge.parentNode.append(edge); // Its label must lie over the other edges.
  }
}

nodes.forEach((node, index) => {
  node.addEventListener("click", () => choose(index));
  node.addEventListener("keydown", (event) => {
    const next = +{
      ArrowLeft: index - 1,
      ArrowRight: index + 1,
      ArrowDown: edges.find((edge) => +edge.dataset.from === index)?.dataset.to,
      ArrowUp: edges.find((edge) => +edge.dataset.to === index)?.dataset.from,
    }[event.key];
    if (!nodes[next]) return;
    event.preventDefault();
    choose(next);
    nodes[next].focus();
  });
});

choose(0);
const frame = document.querySelector(".scroll");
frame.scrollLeft = (frame.scrollWidth - frame.clientWidth) / 2;
