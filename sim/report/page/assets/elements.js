// What every view builds on: the report, elements, and the spelling of numbers.
/* exported report, element, clickable, button, onKeys, revealWithin, keyedCanvas, detailBox, grouped, counted, percent, colour, sizeCanvas, choiceList */

// The page of several kernels holds that of each too, and "?kernel=2" chooses one.
const chosenKernel = document.querySelectorAll("template.kernel")[new URLSearchParams(location.search).get("kernel") - 1];
for (const id of chosenKernel ? ["sources", "data"] : []) {
    document.getElementById(id).replaceWith(chosenKernel.content.getElementById(id));
}
const report = JSON.parse(document.getElementById("data").textContent);

// `name` is a tag with classes, as in "p.faint". Strings among the children stay text, never markup.
function element(name, ...children) {
    const [tag, ...classes] = name.split(".");
    const made = document.createElement(tag);
    made.classList.add(...classes);
    made.append(...children.flat(Infinity).filter((child) => child || child === 0));
    return made;
}

function clickable(name, label, action) {
    const made = element(name, label);
    made.addEventListener("click", (event) => {
        event.stopPropagation();
        event.preventDefault();
        action();
    });
    return made;
}

function button(label, action) {
    return clickable("button", label, action);
}

// `actions` has a function for each key. With Alt or Ctrl a key is the browser's, as in Alt and Left for Back.
function onKeys(target, actions) {
    target.addEventListener("keydown", (event) => {
        if (actions[event.key] && !event.altKey && !event.ctrlKey && !event.metaKey) {
            event.preventDefault();
            actions[event.key]();
        }
    });
}

// Scrolls a box, and not the window, so that one of its parts can be seen.
function revealWithin(box, part) {
    if (!part) {
        return;
    }
    const [outer, inner] = [box, part].map((each) => each.getBoundingClientRect());
    if (inner.top < outer.top || inner.bottom > outer.top + box.clientHeight) {
        box.scrollTop += inner.top - outer.top - box.clientHeight / 3;
    }
    // A table's first column stays in place, and covers what lies under it.
    const heading = part.parentNode.querySelector(":scope > th");
    if (heading && (inner.left < outer.left + heading.offsetWidth || inner.right > outer.left + box.clientWidth)) {
        box.scrollLeft += inner.left - outer.left - box.clientWidth / 2;
    }
}

// A canvas that takes the keys that its label names.
function keyedCanvas(label) {
    const canvas = element("canvas");
    canvas.tabIndex = 0;
    canvas.setAttribute("role", "application");
    canvas.setAttribute("aria-label", label);
    return canvas;
}

// The box in which a view describes what is chosen.
function detailBox(...children) {
    const box = element("div.detail", children);
    box.setAttribute("aria-live", "polite");
    return box;
}

function grouped(number) {
    return number.toLocaleString("en-US");
}

function counted(number, noun) {
    const ending = noun.endsWith("s") ? "es" : "s";
    return `${grouped(number)} ${noun}${number === 1 ? "" : ending}`;
}

function percent(share) {
    return share > 0 && share < 0.005 ? "<1%" : `${Math.round(100 * share)}%`;
}

// A colour of the current theme, for a canvas.
function colour(name) {
    return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
}

// Clears the canvas, and gives a context that draws in CSS pixels.
function sizeCanvas(canvas, width, height) {
    canvas.width = width * devicePixelRatio;
    canvas.height = height * devicePixelRatio;
    canvas.style.width = `${width}px`;
    canvas.style.height = `${height}px`;
    const context = canvas.getContext("2d");
    context.scale(devicePixelRatio, devicePixelRatio);
    context.font = "11px system-ui, sans-serif";
    context.textBaseline = "middle";
    return context;
}

// A scrolling list in which a click or the arrow keys choose a row. `onChoice` gets the row's `item`.
function choiceList(label, children, onChoice) {
    const box = element("div.scroller.rows.code", children);
    const rows = children.filter((child) => child.item);
    let chosen = null;
    box.tabIndex = 0;
    box.setAttribute("role", "listbox");
    box.setAttribute("aria-label", label);

    const reveal = (row) => revealWithin(box, row);

    function mark(row) {
        if (chosen) {
            chosen.removeAttribute("aria-selected");
        }
        chosen = row;
        if (row) {
            row.setAttribute("aria-selected", "true");
            reveal(row);
        }
    }

    function choose(row) {
        onChoice(row.item);
        mark(row);
    }

    for (const row of rows) {
        row.setAttribute("role", "option");
        row.addEventListener("click", () => choose(row));
    }
    const chooseAt = (position) => rows[position] && choose(rows[position]);
    onKeys(box, {
        ArrowUp: () => chooseAt(rows.indexOf(chosen) - 1),
        ArrowDown: () => chooseAt(rows.indexOf(chosen) + 1),
        Home: () => chooseAt(0),
        End: () => chooseAt(rows.length - 1),
    });
    return { box, rows, mark, choose, reveal };
}
