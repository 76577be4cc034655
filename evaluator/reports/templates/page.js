"use strict";
// The page is complete without this script, which adds sorting, search and the pair picker.

function enableSorting(table) {
  const body = table.tBodies[0], original = [...body.rows], headers = [...table.tHead.rows[0].cells];
  for (const header of headers.filter(cell => cell.dataset.sort)) {
    const button = document.createElement("button"), kind = header.dataset.sort;
    button.append(...header.childNodes);
    header.append(button);
    button.addEventListener("click", () => {
      const current = header.getAttribute("aria-sort");
      const ascending = current ? current === "descending" : kind !== "down";
      headers.forEach(cell => cell.removeAttribute("aria-sort"));
      header.setAttribute("aria-sort", ascending ? "ascending" : "descending");
      const keyed = original.map(row => {
        const cell = row.cells[header.cellIndex];
        return [kind === "text" ? cell.querySelector("bdi").textContent : parseFloat(cell.dataset.value ?? cell.textContent), row];
      });
      const order = kind === "text" ? new Intl.Collator(undefined, {numeric: true}).compare : (a, b) => a - b;
      keyed.sort(([a], [b]) => Number.isNaN(a) - Number.isNaN(b) || order(a, b) * (ascending ? 1 : -1));
      body.append(...keyed.map(([, row]) => row));
    });
  }
}

function enableSearch(ranking) {
  const box = ranking.querySelector("input[type=search]"), rows = [...ranking.querySelectorAll("tbody tr")];
  const bare = text => text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase();
  ranking.querySelector(".controls").addEventListener("input", () => {
    const wanted = bare(box.value.trim());
    for (const row of rows) row.hidden = !bare(row.querySelector("th").textContent).includes(wanted);
    ranking.querySelector(".found").textContent = wanted ? `${rows.filter(row => row.offsetParent).length} found` : "";
  });
}

function signed(value, decimals) {
  const sign = value < 0 ? "−" : "+", size = Math.abs(value);
  const isTooLong = decimals > 10 || size >= 1e12;
  return sign + (isTooLong ? size.toExponential(3) : size.toFixed(decimals));
}

function enablePicker(section) {
  const script = section.querySelector("script"), data = JSON.parse(script.textContent), size = data.names.length;
  const rowDecimals = script.dataset.decimals.split(" ").map(Number);
  const form = section.querySelector("form"), {a: first, b: second} = form.elements;
  const mark = section.querySelector(".picked"), svg = section.querySelector("svg");
  const probability = value => value ? (value / 1e4).toFixed(4) : "<0.0001";
  const write = (name, text) => { form.querySelector(`.${name}`).textContent = text; };

  function show() {
    const a = +first.value, b = +second.value, high = Math.min(a, b), low = Math.max(a, b);
    Object.entries({x: b, y: a, visibility: "visible"}).forEach(([key, value]) => mark.setAttribute(key, value));
    form.querySelector("dl").hidden = a === b;
    if (a === b) return write("verdict", "Pick two different runs.");
    const pair = high * size - high * (high + 1) / 2 + low - high - 1;
    const ends = a < b ? [data.low[pair], data.high[pair]] : [-data.high[pair], -data.low[pair]];
    const larger = Math.abs(data.scores[high]) >= Math.abs(data.scores[low]) ? high : low;
    const decimals = rowDecimals[larger], noise = 1e-12 * Math.abs(data.scores[larger]);
    const lead = (data.scores[high] - data.scores[low]) * (data.lower_is_better ? -1 : 1);
    const [better, worse] = (lead < -noise ? [low, high] : [high, low]).map(row => `\u2068${data.names[row]}\u2069`);
    write("verdict", data.significant[pair] === "1"
      ? `${better} is significantly better than ${worse}.` : `This test set cannot tell ${better} from ${worse}.`);
    write("difference", signed(data.scores[a] - data.scores[b], decimals));
    write("interval", ends.map(end => signed(end / 10 ** decimals, decimals)).join(" to "));
    write("p", probability(data.p[pair]));
    write("adjusted", probability(data.adjusted[pair]));
  }

  for (const select of [first, second]) {
    select.append(...data.names.map((name, row) => new Option(`${row + 1}. \u2068${name}\u2069`, row)));
  }
  second.value = 1;
  form.addEventListener("change", show);
  svg.addEventListener("click", event => {
    const {x, y} = new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM().inverse());
    if (Math.min(x, y) < 0 || Math.max(x, y) >= size) return;
    [first.value, second.value] = [Math.floor(y), Math.floor(x)];
    show();
  });
  show();
}

document.querySelectorAll(".needs-script").forEach(element => { element.hidden = false; });
document.querySelectorAll(".ranking table, .summary table").forEach(enableSorting);
document.querySelectorAll(".ranking").forEach(enableSearch);
document.querySelectorAll(".pairs").forEach(enablePicker);
document.querySelectorAll(".ranking tbody a").forEach(link => link.addEventListener("click", () => {
  document.querySelector(link.hash).closest("details").open = true;
}));
