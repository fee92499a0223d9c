// Puts the page together.
/* global report, addView, showAddress, redrawView, showAnswer */
/* global buildSource, buildTimeline, buildAccesses, buildCells, buildFigures, buildAdvice, buildSteps */

const prefersDark = matchMedia("(prefers-color-scheme: dark)");

function setTheme(isDark) {
    document.documentElement.dataset.theme = isDark ? "dark" : "light";
}

function changeTheme(isDark) {
    setTheme(isDark);
    redrawView();
}

setTheme(prefersDark.matches);
showAnswer();
addView("source", "Source and instructions", buildSource);
addView("steps", "Step through", buildSteps);
addView("timeline", "Timeline", buildTimeline);
addView("accesses", "Banks and segments", buildAccesses);
addView("cells", "Local arrays", buildCells);
if (report.profile) {
    addView("figures", "Figures", buildFigures);
    addView("advice", `Advice (${report.advice.length})`, buildAdvice);
}
const usualView = report.steps && report.steps.finding ? "steps" : "source";
showAddress(usualView);

prefersDark.addEventListener("change", () => changeTheme(prefersDark.matches));
document.getElementById("theme").addEventListener("click",
    () => changeTheme(document.documentElement.dataset.theme !== "dark"));
addEventListener("resize", redrawView);
addEventListener("popstate", () => showAddress(usualView));
