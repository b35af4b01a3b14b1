// The page is complete without this script. It adds the table switch, the filter and the open case's address.
{
  const all = (selector) => [...document.querySelectorAll(selector)];
  const switches = all(".switch button");
  const tableOf = (button) => document.getElementById(button.getAttribute("aria-controls"));
  const filter = document.getElementById("filter");
  const onlyChanges = document.getElementById("only-changes");

  const showTable = (chosen) => {
    for (const button of switches) {
      button.setAttribute("aria-pressed", button === chosen);
      tableOf(button).hidden = button !== chosen;
    }
  };

  const applyFilter = () => {
    const words = filter.value.toLowerCase().split(/[\s*]+/);
    const wanted = (row, name = "") => {
      const text = [name, ...[...row.cells].map((cell) => cell.textContent)].join(" ").toLowerCase();
      const quiet = onlyChanges.checked && row.matches(".unchanged, .unsupported");
      return !quiet && words.every((word) => text.includes(word));
    };
    const linked = new Set();
    const filled = switches.filter((button) => {
      const kept = [...tableOf(button).querySelectorAll("tbody tr")].filter((row) => !(row.hidden = !wanted(row)));
      for (const row of kept) linked.add(row.querySelector("a")?.hash);
      button.querySelector("small").textContent = kept.length;
      return kept.length;
    });
    if (filled.length && filled.every((button) => tableOf(button).hidden)) showTable(filled[0]);
    for (const details of all("#cases details")) {
      const name = details.querySelector(".name").textContent;
      const rows = [...details.querySelectorAll("tbody tr")];
      details.hidden = !linked.has(`#${details.id}`) && !rows.some((row) => wanted(row, name));
    }
    const found = filled.length || document.querySelector("#cases details:not([hidden])");
    document.getElementById("filter-status").textContent = found ? "" : "No case matches.";
  };

  const reveal = (hash) => {
    const target = document.getElementById(hash.slice(1));
    if (!(target instanceof HTMLDetailsElement)) return;
    target.hidden = false;
    target.open = true;
    target.scrollIntoView();
    target.firstElementChild.focus({ preventScroll: true });
  };

  // Back restores the filter's text without an input event, and leaves behind a case that a link revealed.
  const arrive = () => {
    if (filter) applyFilter();
    reveal(location.hash);
  };

  if (filter) {
    const toolbar = document.querySelector(".toolbar");
    toolbar.hidden = false;
    toolbar.addEventListener("input", applyFilter);
    for (const button of switches) button.addEventListener("click", () => showTable(button));
    const hasBlocker = (button) => tableOf(button).querySelector(".regressed, .failed, .output-changed");
    showTable(switches.find(hasBlocker) ?? switches[0]);
  }
  for (const details of all(".list > details")) {
    details.firstElementChild.addEventListener("click", () => {
      // It opens or closes after this.
      if (!details.open) history.replaceState(null, "", `#${details.id}`);
      else if (location.hash === `#${details.id}`) history.replaceState(null, "", location.href.split("#")[0]);
    });
  }
  addEventListener("hashchange", arrive);
  addEventListener("pageshow", () => setTimeout(() => filter && (filter.value || onlyChanges.checked) && arrive()));
  // Following the same link twice changes no hash.
  addEventListener("click", (event) => {
    if (event.target.hash !== location.hash || !location.hash.match(/^#(case|fault)-/)) return;
    event.preventDefault();
    reveal(location.hash);
  });
  reveal(location.hash);
}
