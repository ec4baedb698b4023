"use strict";
document.documentElement.classList.add("scripted");

const STEP = 50; // rows that one press of "Show more" adds
const FIRST_MATCHES = 10;

const fold = (text) => text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase();

// A list shows only the first of its matching rows, so a filter costs the same however many match.
class List {
  constructor(element) {
    this.section = element.closest("section");
    this.rows = [...element.children];
    this.first = Number(element.dataset.first);
    this.shown = this.rows.slice(0, this.first);
    this.foldouts = element.querySelectorAll("details");
    this.more = element.nextElementSibling;
    this.more.addEventListener("click", () => this.show(this.matches, this.shown.length + STEP));
    this.show(this.rows, this.first);
  }

  filter(words) {
    this.texts ??= this.rows.map((row) => fold(`${row.textContent} ${row.dataset.day}`));
    const matches = this.rows.filter((_, n) => words.every((word) => this.texts[n].includes(word)));
    this.show(matches, words.length ? FIRST_MATCHES : this.first);
    for (const details of this.foldouts) details.open = words.length > 0;
    this.section.hidden = words.length > 0 && !matches.length;
    return matches.length;
  }

  show(matches, limit) {
    for (const row of this.shown) row.hidden = true;
    this.matches = matches;
    this.shown = matches.slice(0, limit);
    for (const row of this.shown) row.hidden = false;
    const left = matches.length - this.shown.length;
    this.more.hidden = !left;
    this.more.textContent = left > STEP ? `Show ${STEP} more of ${left.toLocaleString("en")}` : `Show ${left} more`;
    const count = this.section.querySelector(".count");
    if (count) count.textContent = matches.length.toLocaleString("en");
  }

  on(day) {
    return this.rows.filter((row) => row.dataset.day === day);
  }
}

class Calendar {
  constructor(section, lists) {
    this.days = lists.find((list) => list.section === section);
    this.items = lists.filter((list) => list.section.matches(`#${section.closest("article").id} .items`));
    this.remembered = section.querySelector(".of-the-day");
    const months = section.querySelector(".months");
    section.addEventListener("click", ({ target }) => {
      const button = target.closest("button");
      if (button?.dataset.step) months.scrollBy({ left: button.dataset.step * months.clientWidth });
      if (button?.dataset.on) this.choose(button === this.chosen ? null : button);
    });
  }

  choose(button) {
    this.chosen?.setAttribute("aria-pressed", "false");
    button?.setAttribute("aria-pressed", "true");
    this.chosen = button;
    const day = button?.dataset.on;
    this.days.show(day ? this.days.on(day) : this.days.rows, this.days.first);
    const copies = this.items.flatMap((list) => list.on(day)).map((row) => row.cloneNode(true));
    for (const copy of copies) copy.hidden = false;
    this.remembered.replaceChildren(...copies);
  }
}

function highlight(lists, words) {
  if (!CSS.highlights) return;
  const ranges = [];
  for (const row of lists.flatMap((list) => list.shown)) {
    const walker = document.createTreeWalker(row, NodeFilter.SHOW_TEXT);
    for (let node; (node = walker.nextNode()); ) {
      const text = fold(node.data);
      if (text.length !== node.length) continue; // its offsets no longer fit
      for (const word of words) {
        const start = text.indexOf(word);
        if (start < 0) continue;
        ranges.push(new StaticRange({ startContainer: node, startOffset: start, endContainer: node, endOffset: start + word.length }));
      }
    }
  }
  CSS.highlights.set("match", new Highlight(...ranges));
}

addEventListener("DOMContentLoaded", () => {
  const lists = [...document.querySelectorAll(".rows")].map((element) => new List(element));
  const calendars = [...document.querySelectorAll(".calendar")].map((section) => new Calendar(section, lists));
  const filter = document.getElementById("filter");

  filter.addEventListener("input", () => {
    const words = fold(filter.value).split(/\s+/).filter(Boolean);
    for (const calendar of calendars) calendar.choose(null);
    for (const section of document.querySelectorAll("section")) section.hidden = words.length > 0;
    const found = lists.reduce((sum, list) => sum + list.filter(words), 0);
    document.getElementById("found").textContent = words.length ? `${found.toLocaleString("en")} found` : "";
    highlight(lists, words);
    scrollTo(0, 0);
  });
  addEventListener("keydown", (event) => {
    if (event.key === "/" && event.target !== filter) {
      event.preventDefault();
      filter.focus();
    }
  });
});
