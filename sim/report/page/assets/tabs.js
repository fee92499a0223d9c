// The row of views, and the place within one. The place is kept in the address, so that Back, a reload and a copy of
// the address all lead to it. A view is built when it is first shown, so that a large page opens quickly.
/* global element, clickable */
/* exported addView, goTo, link, notePlace, showAddress, redrawView */

const views = new Map();
let shownView = null;
let lastNoted = -Infinity;
let laterNote = 0;

function addressOf(id, place) {
    const query = new URLSearchParams(place).toString();
    return `#${id}${query && "?"}${query}`;
}

function writeAddress() {
    clearTimeout(laterNote);
    lastNoted = performance.now();
    history.replaceState(null, "", addressOf(shownView.id, shownView.place));
}

// A view calls this whenever its choice changes. Browsers refuse to change the address as often as a held key repeats.
function notePlace(id, place) {
    const shortestPause = 60;
    views.get(id).place = place;
    if (views.get(id) !== shownView || !shownView.isSettled) {
        return;
    }
    clearTimeout(laterNote);
    if (performance.now() - lastNoted > shortestPause) {
        writeAddress();
    } else {
        laterNote = setTimeout(writeAddress, shortestPause);
    }
}

// In a small window the views start below the answer.
function revealView() {
    const chosen = shownView.panel.querySelector(":focus [aria-selected]");
    for (const shown of [document.getElementById("views"), chosen || []].flat()) {
        shown.scrollIntoView({ block: "nearest", inline: "nearest" });
    }
}

// A place is an object of numbers. Without one, the view stays where it was.
function showView(id, place) {
    shownView = views.get(id);
    shownView.isSettled = false;
    for (const view of views.values()) {
        view.panel.hidden = view !== shownView;
        view.tab.tabIndex = view === shownView ? 0 : -1;
        view.tab.setAttribute("aria-selected", view === shownView);
    }
    shownView.built = shownView.built || shownView.build(shownView.panel) || {};
    redrawView();
    if (place && shownView.built.show) {
        shownView.built.show(place);
    }
    shownView.isSettled = true;
}

function pushView(id, place) {
    writeAddress();
    showView(id, place);
    const address = addressOf(id, shownView.place);
    if (address !== location.hash) {
        history.pushState(null, "", address);
    }
}

// The keys then act on what was chosen.
function focusView() {
    const { focused } = shownView.built;
    (focused || shownView.tab).focus({ preventScroll: true });
    revealView();
}

// Goes to a place, from which Back returns.
function goTo(id, place) {
    pushView(id, place);
    focusView();
}

// Unlike a button, it flows with the text around it.
function link(label, id, place = {}) {
    return Object.assign(clickable("a.link", label, () => goTo(id, place)), { href: addressOf(id, place) });
}

// Shows the place that the address names, or else the usual view.
function showAddress(usualId) {
    const [id, query] = location.hash.slice(1).split("?");
    const numbers = [...new URLSearchParams(query)].map(([key, text]) => [key, Number(text)]);
    clearTimeout(laterNote);
    showView(views.has(id) ? id : usualId, Object.fromEntries(numbers.filter(([, number]) => Number.isFinite(number))));
    if (views.has(id)) {
        focusView();
    }
}

// `build` fills a panel. It may return an object with `redraw`, `show(place)`, and the element `focused`.
function addView(id, label, build) {
    const tab = clickable("button", label, () => pushView(id));
    const panel = element("section");
    tab.id = `${id}-tab`;
    tab.setAttribute("role", "tab");
    tab.setAttribute("aria-controls", `${id}-panel`);
    tab.addEventListener("keydown", (event) => {
        const step = { ArrowLeft: views.size - 1, ArrowRight: 1 }[event.key];
        if (step && !event.altKey) {
            const ids = [...views.keys()];
            pushView(ids[(ids.indexOf(id) + step) % ids.length]);
            shownView.tab.focus();
        }
    });
    panel.id = `${id}-panel`;
    panel.setAttribute("role", "tabpanel");
    panel.setAttribute("aria-labelledby", tab.id);
    panel.addEventListener("keydown", (event) => event.defaultPrevented && revealView());
    document.getElementById("tabs").append(tab);
    document.getElementById("views").append(panel);
    views.set(id, { id, tab, panel, build, built: null, place: {} });
}

function redrawView() {
    if (shownView.built.redraw) {
        shownView.built.redraw();
    }
}
