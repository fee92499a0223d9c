// The row of views. A view is built when it is first shown, so that a large page opens quickly.
/* global element, button */
/* exported addView, showView, redrawView */

const views = new Map();
let shownView = null;

// `build` fills a panel, and may return an object with `redraw` and whatever other views call.
function addView(id, label, build) {
    const tab = button(label, () => showView(id));
    const panel = element("section");
    tab.id = `${id}-tab`;
    tab.setAttribute("role", "tab");
    tab.setAttribute("aria-controls", `${id}-panel`);
    tab.addEventListener("keydown", (event) => {
        const step = { ArrowLeft: views.size - 1, ArrowRight: 1 }[event.key];
        if (step) {
            const ids = [...views.keys()];
            showView(ids[(ids.indexOf(id) + step) % ids.length]);
            shownView.tab.focus();
        }
    });
    panel.id = `${id}-panel`;
    panel.setAttribute("role", "tabpanel");
    panel.setAttribute("aria-labelledby", tab.id);
    document.getElementById("tabs").append(tab);
    document.getElementById("views").append(panel);
    views.set(id, { tab, panel, build, built: null });
}

function showView(id) {
    shownView = views.get(id) || views.values().next().value;
    for (const view of views.values()) {
        view.panel.hidden = view !== shownView;
        view.tab.tabIndex = view === shownView ? 0 : -1;
        view.tab.setAttribute("aria-selected", view === shownView);
    }
    shownView.built = shownView.built || shownView.build(shownView.panel) || {};
    redrawView();
    return shownView.built;
}

function redrawView() {
    if (shownView.built.redraw) {
        shownView.built.redraw();
    }
}
