// The page is complete without this script. It adds the table switch, the filter and the copy buttons.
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
    const words = filter.value.toLowerCase().split(/\s+/);
    const keep = (element, parts) => {
      const text = parts.map((part) => part.textContent).join(" ").toLowerCase();
      const quiet = onlyChanges.checked && element.matches(".unchanged, .unsupported");
      element.hidden = quiet || !words.every((word) => text.includes(word));
      return !element.hidden;
    };
    let matches = 0;
    for (const button of switches) {
      const kept = [...tableOf(button).querySelectorAll("tbody tr")].filter((row) => keep(row, [...row.cells]));
      button.querySelector("small").textContent = kept.length;
      matches += kept.length;
    }
    for (const details of all("#cases details")) keep(details, [details.firstElementChild]);
    document.getElementById("filter-status").textContent = matches ? "" : "No row matches.";
  };

  const reveal = (hash) => {
    const target = document.getElementById(hash.slice(1));
    if (!(target instanceof HTMLDetailsElement)) return;
    target.hidden = false;
    target.open = true;
    target.scrollIntoView();
    target.firstElementChild.focus({ preventScroll: true });
  };

  const addCopyButton = (command) => {
    const button = Object.assign(document.createElement("button"), { type: "button", textContent: "Copy" });
    const text = command.firstElementChild;
    button.addEventListener("click", async () => {
      try {
        await navigator.clipboard.writeText(text.textContent);
        button.textContent = "Copied";
      } catch {
        getSelection().selectAllChildren(text);
        button.textContent = "Selected";
      }
    });
    button.addEventListener("blur", () => (button.textContent = "Copy"));
    command.append(button);
  };

  if (filter) {
    const toolbar = document.querySelector(".toolbar");
    toolbar.hidden = false;
    toolbar.addEventListener("input", applyFilter);
    for (const button of switches) button.addEventListener("click", () => showTable(button));
    const hasBlocker = (button) => tableOf(button).querySelector(".regressed, .failed, .output-changed");
    showTable(switches.find(hasBlocker) ?? switches[0]);
  }
  all(".command").forEach(addCopyButton);
  addEventListener("hashchange", () => reveal(location.hash));
  // Following the same link twice changes no hash.
  addEventListener("click", (event) => {
    if (event.target.hash !== location.hash || !location.hash.match(/^#(case|fault)-/)) return;
    event.preventDefault();
    reveal(location.hash);
  });
  reveal(location.hash);
}
