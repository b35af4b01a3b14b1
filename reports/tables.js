// Sorts any table.sortable by the column whose heading is pressed. Cells without a figure stay last.
for (const table of document.querySelectorAll("table.sortable")) {
  const headings = [...table.tHead.rows[0].cells];
  const body = table.tBodies[0];
  const compareText = new Intl.Collator("en", { numeric: true }).compare;

  for (const [column, heading] of headings.entries()) {
    heading.querySelector("button")?.addEventListener("click", () => {
      const order = heading.getAttribute("aria-sort");
      const descending = order ? order === "ascending" : heading.classList.contains("num");
      const sign = descending ? -1 : 1;
      const compare = (first, second) => {
        const [a, b] = [first.cells[column], second.cells[column]];
        const [x, y] = [a.dataset.sort, b.dataset.sort];
        if (x === undefined) return sign * compareText(a.textContent, b.textContent);
        // Infinity less Infinity is NaN.
        return x && y ? sign * (x - y) || 0 : !x - !y;
      };
      for (const other of headings) other.removeAttribute("aria-sort");
      heading.setAttribute("aria-sort", descending ? "descending" : "ascending");
      const rows = [...body.rows].sort(compare);
      body.replaceChildren(...rows);
    });
  }
}
