const { charts, tables } = JSON.parse(document.getElementById("parts").textContent);
const tip = document.getElementById("tip");

// `ast` makes Vega interpret its expressions, for the page's policy allows no eval.
const EMBEDDING = { mode: "vega-lite", renderer: "svg", ast: true, actions: false, defaultStyle: false };
const AXIS_HEIGHT = 45;

function showTip(handler, event, item, text) {
  tip.hidden = !text;
  if (!text) return;
  tip.textContent = text;
  const room = document.documentElement.clientWidth - tip.offsetWidth - 8;
  const above = event.clientY - tip.offsetHeight - 12;
  tip.style.left = `${Math.max(8, Math.min(event.clientX + 12, room))}px`;
  tip.style.top = `${above > 0 ? above : event.clientY + 16}px`;
}

const views = new Map();

async function draw(box) {
  const width = box.clientWidth;
  if (!width || Number(box.dataset.width) === width) return;
  box.dataset.width = width;
  const { title, ...chart } = charts[box.dataset.chart];
  const legend = { ...chart.config.legend, disable: !("legend" in box.dataset) };
  const fitted = {
    ...chart,
    width,
    height: chart.usermeta ? Math.max(chart.usermeta.least, width * chart.usermeta.aspect) : chart.height,
    padding: { top: 2, bottom: 4 },
    autosize: { type: "fit-x", contains: "padding" },
    config: { ...chart.config, legend },
  };
  const drawing = views.get(box);
  views.set(box, vegaEmbed(box, fitted, { ...EMBEDDING, tooltip: showTip }));
  (await drawing)?.finalize();
}

// Charts are drawn one at a time from the top, so that the page answers while the rest follow.
let queue = Promise.resolve();
const resizing = new ResizeObserver((entries) => {
  for (const { target } of entries) {
    queue = queue
      .then(() => new Promise((resolve) => setTimeout(resolve)))
      .then(() => draw(target))
      .then(() => views.get(target))
      .catch(console.error);
  }
});

for (const box of document.querySelectorAll(".chart")) {
  box.style.minHeight = `${Math.min(charts[box.dataset.chart].height + AXIS_HEIGHT, 320)}px`;
  resizing.observe(box);
}
addEventListener("scroll", () => (tip.hidden = true), { passive: true });

async function contentOf(name, suffix) {
  if (suffix === "csv" || suffix === "tex") return new Blob([tables[name][suffix]]);
  const { view, finalize } = await vegaEmbed(document.createElement("div"), charts[name], {
    ...EMBEDDING,
    tooltip: false,
  });
  const picture = suffix === "svg" ? await view.toSVG() : await view.toCanvas(3);
  finalize();
  return suffix === "svg" ? new Blob([picture]) : new Promise((resolve) => picture.toBlob(resolve));
}

for (const button of document.querySelectorAll("[data-file]")) {
  button.addEventListener("click", async () => {
    const { file, suffix } = button.dataset;
    const link = document.createElement("a");
    link.href = URL.createObjectURL(await contentOf(file, suffix));
    link.download = `${file}.${suffix}`;
    link.click();
  });
}

const alphabet = new Intl.Collator(undefined, { numeric: true });

function sortBy(heading) {
  const table = heading.closest("table");
  const isNumber = heading.classList.contains("n");
  const descends = heading.ariaSort ? heading.ariaSort === "ascending" : isNumber;
  for (const other of heading.parentElement.children) other.ariaSort = null;
  heading.ariaSort = descends ? "descending" : "ascending";

  const rows = [...table.tBodies[0].rows].map((row) => {
    const text = row.cells[heading.cellIndex].textContent;
    return { row, text, isMissing: text === "–", number: parseFloat(text.replaceAll(",", "")) };
  });
  const order = (a, b) => (isNumber ? a.number - b.number : alphabet.compare(a.text, b.text));
  rows.sort((a, b) => a.isMissing - b.isMissing || (descends ? order(b, a) : order(a, b)));
  table.tBodies[0].append(...rows.map(({ row }) => row));
}

for (const heading of document.querySelectorAll("th")) {
  heading.addEventListener("click", () => sortBy(heading));
}

for (const input of document.querySelectorAll("input[type=search]")) {
  input.addEventListener("input", () => {
    const words = input.value.toLowerCase().split(/\s+/);
    for (const row of input.closest(".table").querySelectorAll("tbody tr")) {
      const text = [...row.cells].map((cell) => cell.textContent.toLowerCase()).join(" ");
      row.hidden = !words.every((word) => text.includes(word));
    }
  });
}
