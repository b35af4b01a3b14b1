// Zooms a flame graph in on the frame that is pressed.
for (const graph of document.querySelectorAll(".flames")) {
  graph.addEventListener("click", ({ target }) => {
    if (target === graph) return;
    graph.style.setProperty("--from", target.style.getPropertyValue("--left"));
    graph.style.setProperty("--span", target.style.getPropertyValue("--width"));
    graph.nextElementSibling.textContent = target.title;
  });
}
