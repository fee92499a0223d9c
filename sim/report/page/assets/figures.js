// The figures of the text report, each with what it means.
/* global report, element */
/* exported buildFigures */

const figureMeanings = {
    Resources: "What a work-group holds while it runs. The more it holds, the fewer fit on a compute unit.",
    Private: "Registers cost nothing to use. What does not fit them is loaded and stored like global memory.",
    Occupancy: "The share of a compute unit's wavefront slots in use. While one wavefront waits, the others can run.",
    Wavefronts: "How the wavefronts spend their cycles, whether or not others hide their waits.",
    Lanes: "Lanes are off where a branch parts them, or where the work-group does not fill a wavefront.",
    Acks: "How often a wavefront stopped until its writes had arrived.",
    Local: "A pass serves one word from each bank, so lanes that want the same bank need further passes.",
    Global: "A transaction moves one whole segment, so scattered lanes need more of them.",
    Bandwidth: "Traffic to and from the device's memory, behind any cache.",
    Busy: "The share of the time that each part of the device works. One near 100% sets the speed.",
    Copies: "A copy is free only for as long as other work goes on beside it.",
    Range: "Where the time on a real card is likely to lie, as nine in ten measured kernels of this kind did.",
    Model: "How far this device's model has been held against a real card.",
};

function buildFigures(panel) {
    panel.append(element("div.scroller", element("table.figures", report.profile.figures.map(([label, text]) =>
        element("tr", element("th", label), element("td", text.trim()), element("td.faint", figureMeanings[label]))))));
}
