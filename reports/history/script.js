const readouts = JSON.parse(document.getElementById("readouts").textContent);

const filter = document.getElementById("filter");
const applyFilter = () => {
  const wanted = filter.value.trim().toLowerCase();
  const cases = [...document.querySelectorAll("[data-case]")];
  for (const element of cases) element.hidden = !element.dataset.case.toLowerCase().includes(wanted);
  document.getElementById("no-match").hidden = !wanted || cases.some((element) => !element.hidden);
};
filter.addEventListener("input", applyFilter);
// After Back, the browser refills the field without an input event.
addEventListener("pageshow", () => setTimeout(applyFilter));

// Under each plot: the commit at the pointer or the keyboard's cursor, with its figures and its link.
for (const [number, section] of document.querySelectorAll(".trend").entries()) {
  const [drawing, cursor, readout] = [".drawing", ".cursor", ".readout"].map((part) => section.querySelector(part));
  const count = readouts.points.length;
  let shown = count - 1;

  const show = (position) => {
    shown = Math.min(Math.max(position, 0), count - 1);
    const [id, label, date, subject] = readouts.points[shown];
    const name = document.createElement(readouts.address ? "a" : "code");
    name.textContent = label;
    if (readouts.address) name.href = readouts.address + encodeURIComponent(id);
    const figures = readouts.trends[number][shown] ?? "not recorded";
    readout.replaceChildren(name, ` ${[figures, date, subject].filter(Boolean).join(" · ")}`);
    cursor.hidden = false;
    cursor.style.left = `${(100 * (shown + 0.5)) / count}%`;
  };

  // A click holds the commit, so that the pointer can travel to its link.
  let held = false;
  const point = ({ clientX }) => {
    const box = drawing.getBoundingClientRect();
    show(Math.floor(((clientX - box.left) / box.width) * count));
  };
  drawing.addEventListener("pointerenter", () => (held = false));
  drawing.addEventListener("pointermove", (event) => held || point(event));
  drawing.addEventListener("click", (event) => {
    point(event);
    held = true;
  });
  drawing.addEventListener("focus", () => show(shown));
  drawing.addEventListener("keydown", (event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1, Home: -count, End: count }[event.key];
    if (step) {
      event.preventDefault();
      show(shown + step);
    }
  });
}
