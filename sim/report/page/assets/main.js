// Puts the page together.
/* global report, addView, showView, redrawView, showAnswer */
/* global buildSource, buildTimeline, buildAccesses, buildCells, buildFigures, buildAdvice, firstFaultyCell */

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
addView("timeline", "Timeline", buildTimeline);
addView("accesses", "Banks and segments", buildAccesses);
addView("cells", "Local arrays", buildCells);
if (report.profile) {
    addView("figures", "Figures", buildFigures);
    addView("advice", `Advice (${report.advice.length})`, buildAdvice);
}
showView(location.hash.slice(1) || (report.errors > 0 && firstFaultyCell() ? "cells" : "source"));

prefersDark.addEventListener("change", () => changeTheme(prefersDark.matches));
document.getElementById("theme").addEventListener("click",
    () => changeTheme(document.documentElement.dataset.theme !== "dark"));
addEventListener("resize", redrawView);
addEventListener("hashchange", () => showView(location.hash.slice(1)));
