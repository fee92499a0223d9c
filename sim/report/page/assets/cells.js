// A local array as a grid: who wrote and who read each cell, from one barrier to the next.
/* global report, element, button, keyedCanvas, detailBox, grouped, counted, colour, sizeCanvas, swatch */
/* global notePlace, onKeys */
/* exported buildCells, actorName, cellName */

// In pixels, but for the last. `surround` is what the controls and the detail leave of the panel's height.
const gridSizes = { margin: 30, surround: 236, largestCell: 40, smallestCell: 5, labelledCell: 18, mostLabelledRows: 64 };
// Accesses further outside the array than this many rows are only counted.
const mostRowsOutside = 4;

function unpackCell([array, index, writer, writeLine, writes, reader, readLine, reads, flags, ...race]) {
    return {
        array,
        index,
        write: writes > 0 && { item: writer, line: writeLine, count: writes },
        read: reads > 0 && { item: reader, line: readLine, count: reads },
        isUnwritten: (flags & 1) !== 0,
        isOutside: (flags & 2) !== 0,
        race: race.length > 0 && [race.slice(0, 3), race.slice(3)].map(([item, line, does]) =>
            ({ item, line, verb: does === 1 ? "writes" : "reads" })),
    };
}

const phases = (report.localMemory ? report.localMemory.phases : []).map(({ barrier, cells }, phase) => ({
    barrier,
    cells: cells.map((numbers) => ({ ...unpackCell(numbers), phase })),
}));

// The cell of an error's witness, or else a faulty one of that array, or else the first that is used.
function startingCell(arrays) {
    const cells = phases.flatMap((phase) => phase.cells);
    const faulty = cells.filter(({ race, isUnwritten, isOutside }) => race || isUnwritten || isOutside);
    const candidates = report.findings.items.filter(({ severity }) => severity === "error").flatMap(({ witness }) => {
        const array = witness.element && arrays.find(({ name }) => name === witness.element.array);
        const own = array ? faulty.filter((cell) => cell.array === array.id) : [];
        const name = array && array.name + witness.element.indices.map((index) => `[${index}]`).join("");
        return [...own.filter(({ index }) => cellName(array, index) === name), ...own];
    });
    return candidates[0] || cells[0] || { phase: 0, index: 0 };
}

function actorName(item) {
    const [x, y, z] = report.groupShape;
    const place = [item % x, Math.floor(item / x) % y, Math.floor(item / (x * y))].slice(0, z > 1 ? 3 : 2);
    if (item < 0) {
        return "a copy";
    }
    return y * z > 1 ? `work-item ${item} (${place.join(", ")})` : `work-item ${item}`;
}

function cellName({ name, shape }, index) {
    let outer = index;
    let inner = "";
    for (const extent of shape.slice(1).reverse()) {
        inner = `[${outer - Math.floor(outer / extent) * extent}]${inner}`;
        outer = Math.floor(outer / extent);
    }
    return shape.length > 0 || index !== 0 ? `${name}[${outer}]${inner}` : name;
}

// An array with one index is often a square tile.
function usualColumns({ shape, size }) {
    if (shape.length > 1) {
        return shape[shape.length - 1];
    }
    return Number.isInteger(Math.sqrt(size)) && size > 64 ? Math.sqrt(size) : Math.min(size, size > 1024 ? 64 : 32);
}

function cellStory(name, cell, wasWritten) {
    const by = ({ item, line, count }) =>
        `${actorName(item)} on line ${line}${count > 1 ? ` (the first of ${grouped(count)} times)` : ""}`;
    const { write, read, race, isUnwritten, isOutside } = cell || {};
    if (isOutside) {
        return [element("b", `${name}: `), element("b.alarm", "Out of bounds. "), write && `Written by ${by(write)}. `,
            read && `Read by ${by(read)}.`];
    }
    if (race) {
        const [first, second] = race.map(({ item, line, verb }) => `${actorName(item)} ${verb} it on line ${line}`);
        return [element("b", `${name}: `), element("b.alarm", "A race: "), `${first}, and ${second}. Either can come first.`];
    }
    const earlier = wasWritten ? "Written before the last barrier. " : "Never written so far. ";
    return [element("b", `${name}: `), write ? `Written by ${by(write)}. ` : earlier, read && `Read by ${by(read)}. `,
        isUnwritten && element("b.alarm", "Nothing wrote it before the read, which gets whatever lay there.")];
}

function gridLegend() {
    const entries = [
        ["written", "written, by the work-item at top left (C is a copy)"],
        ["read", "read, by the one at bottom right"],
        ["written-earlier", "written earlier"],
        ["paper", "never written"],
        ["vermilion", "\u00d7 race"],
        ["purple", "? read before any write"],
        ["orange", "! out of bounds"],
    ];
    return element("div.legend", entries.map(([name, text]) => element("span", swatch({ colour: name }), text)));
}

class CellsView {
    constructor(panel, { arrays, truncated }) {
        const { array, phase, index } = startingCell(arrays);
        this.start = { array: Math.max(arrays.findIndex(({ id }) => id === array), 0), phase, cell: index };
        this.arrayChoice = element("select", arrays.map(({ name }) => element("option", name)));
        this.arrayChoice.addEventListener("change", () => this.show({ array: this.arrayChoice.selectedIndex, phase: this.phase }));
        this.columnsInput = Object.assign(element("input"), { type: "number", min: 1, max: 1024 });
        this.columnsInput.addEventListener("input", () => this.choose(this.chosen));
        this.earlier = button("\u2190 Earlier", () => this.showPhase(this.phase - 1));
        this.later = button("Later \u2192", () => this.showPhase(this.phase + 1));
        this.caption = element("b.phase");
        this.summary = element("p");
        this.canvas = keyedCanvas("Cells. Arrow keys move, Page Up and Page Down pass a barrier.");
        this.focused = this.canvas;
        this.box = element("div.scroller", this.canvas);
        this.detail = detailBox();
        this.panel = panel;
        panel.append(
            element("div.controls", element("label", `Work-group ${report.group}, array `, this.arrayChoice),
                element("label", "in rows of ", this.columnsInput), this.earlier, this.later, this.caption),
            this.summary, gridLegend(), this.box, this.detail,
            element("p.faint", !report.checked && "Races are marked only by 'stagesim run' and 'stagesim check'. ",
                truncated && "Only the beginning of the work-group is shown."));
        this.listen();
        this.show(this.start);
    }

    get array() {
        return report.localMemory.arrays[this.arrayChoice.selectedIndex];
    }

    get columns() {
        // A canvas has a largest height, so a long array cannot have very short rows.
        return Math.max(Math.ceil(this.array.size / 2048), Math.min(Math.floor(this.columnsInput.value), 1024), 1);
    }

    // The grid's cells, from `first` to before `end`. It has further rows where accesses went outside the array.
    get extent() {
        const { columns, array: { size } } = this;
        const reach = mostRowsOutside * columns;
        const near = [...this.cells.keys()].filter((index) => index >= -reach && index < size + reach);
        const [least, end] = [Math.min(0, ...near), Math.max(size - 1, ...near) + 1];
        return { first: Math.floor(least / columns) * columns, end };
    }

    show(place) {
        const { array, phase = 0, cell = 0, columns } = report.localMemory.arrays[place.array] ? place : this.start;
        this.arrayChoice.selectedIndex = array;
        this.columnsInput.value = columns || usualColumns(this.array);
        this.chosen = Math.floor(cell);
        this.showPhase(Math.floor(phase));
    }

    showPhase(wanted) {
        const phase = Math.max(0, Math.min(wanted, phases.length - 1));
        const cellsOf = ({ cells }) => cells.filter(({ array }) => array === this.array.id);
        const cells = cellsOf(phases[phase]);
        this.phase = phase;
        this.cells = new Map(cells.map((cell) => [cell.index, cell]));
        this.written = new Set(phases.slice(0, phase).flatMap(cellsOf).filter(({ write }) => write).map(({ index }) => index));
        // A disabled button would drop the focus.
        this.earlier.setAttribute("aria-disabled", phase === 0);
        this.later.setAttribute("aria-disabled", phase === phases.length - 1);
        const barrier = (ended, otherwise) => (ended && ended.barrier ? `the barrier on line ${ended.barrier}` : otherwise);
        this.caption.textContent = `Step ${phase + 1} of ${phases.length}: from ${barrier(phases[phase - 1], "the start")} ` +
            `to ${barrier(phases[phase], "the end")}`;
        const outside = cells.filter(({ isOutside }) => isOutside);
        const number = (key) => cells.filter((cell) => cell[key] && !cell.isOutside).length;
        this.summary.replaceChildren(element("span",
            `Of ${counted(this.array.size, "cell")}, this step writes ${grouped(number("write"))} `,
            `and reads ${grouped(number("read"))}. `,
            number("race") > 0 && element("b.alarm", `Races on ${counted(number("race"), "cell")}. `),
            outside.length > 0 && element("b.alarm", `It goes out of bounds at ${counted(outside.length, "cell")}, ` +
                `first at ${cellName(this.array, outside[0].index)}. `),
            number("isUnwritten") > 0 &&
                element("b.alarm", `It reads ${counted(number("isUnwritten"), "cell")} that nothing wrote.`)));
        this.choose(this.chosen);
    }

    choose(index) {
        const { first, end } = this.extent;
        this.chosen = Math.max(first, Math.min(index >= first && index < end ? index : this.chosen, end - 1));
        this.describe(this.chosen);
        this.redraw();
        const [left, top] = this.cornerOf(this.chosen, first).map((at) => at - gridSizes.margin);
        const [width, height] = [this.box.clientWidth, this.box.clientHeight].map((room) => room - gridSizes.margin - this.side);
        this.box.scrollTop = Math.min(Math.max(this.box.scrollTop, top - height), top);
        this.box.scrollLeft = Math.min(Math.max(this.box.scrollLeft, left - width), left);
        notePlace("cells", { array: this.arrayChoice.selectedIndex, phase: this.phase, cell: this.chosen, columns: this.columns });
    }

    cornerOf(index, first) {
        const { columns, side } = this;
        return [(index - first) % columns, Math.floor((index - first) / columns)].map((line) => gridSizes.margin + line * side);
    }

    describe(index) {
        const story = cellStory(cellName(this.array, index), this.cells.get(index), this.written.has(index));
        this.detail.replaceChildren(element("p", story));
    }

    // Beside the grid, it is the chosen cell.
    cellAt({ offsetX, offsetY }) {
        const [column, row] = [offsetX, offsetY].map((at) => Math.floor((at - gridSizes.margin) / this.side));
        const { first, end } = this.extent;
        const index = first + row * this.columns + column;
        return column >= 0 && column < this.columns && row >= 0 && index < end ? index : this.chosen;
    }

    listen() {
        this.canvas.addEventListener("click", (event) => this.choose(this.cellAt(event)));
        this.canvas.addEventListener("pointermove", (event) => this.describe(this.cellAt(event)));
        this.canvas.addEventListener("pointerleave", () => this.describe(this.chosen));
        onKeys(this.canvas, {
            ArrowLeft: () => this.choose(this.chosen - 1),
            ArrowRight: () => this.choose(this.chosen + 1),
            ArrowUp: () => this.choose(this.chosen - this.columns),
            ArrowDown: () => this.choose(this.chosen + this.columns),
            PageUp: () => this.showPhase(this.phase - 1),
            PageDown: () => this.showPhase(this.phase + 1),
        });
    }

    drawCell(context, palette, index) {
        const side = this.side - 1;
        const { write, read, race, isUnwritten, isOutside } = this.cells.get(index) || {};
        const fill = (name, path) => {
            context.fillStyle = palette[name];
            context.fill(new Path2D(path));
        };
        const square = `M0 0H${side}V${side}H0Z`;
        const [, paint, sign] = [[isOutside, "orange", "!"], [race, "vermilion", "\u00d7"], [isUnwritten, "purple", "?"]]
            .find(([applies]) => applies) || [];
        if (sign) {
            fill(paint, square);
            context.fillStyle = "#000000";
            context.textAlign = "center";
            context.font = `bold ${side * 0.7}px system-ui, sans-serif`;
            context.fillText(sign, side / 2, side / 2 + 1);
            return;
        }
        const background = this.written.has(index) ? "written-earlier" : "paper";
        fill(read ? "read" : background, square);
        if (write) {
            fill("written", read ? `M0 0H${side}L0 ${side}Z` : square);
        }
        context.fillStyle = palette.ink;
        context.font = `${side >= 2 * gridSizes.labelledCell ? 11 : 9}px system-ui, sans-serif`;
        for (const [use, alignment, x, y] of [[write, "left", 1, 7], [read, "right", side - 1, side - 6]]) {
            if (use && this.side >= gridSizes.labelledCell) {
                context.textAlign = alignment;
                context.fillText(use.item < 0 ? "C" : use.item, x, y, side - 2);
            }
        }
    }

    redraw() {
        const { margin, largestCell, surround, smallestCell, labelledCell, mostLabelledRows } = gridSizes;
        const { columns } = this;
        const { first, end } = this.extent;
        const rows = Math.ceil((end - first) / columns);
        const fitsHeight = Math.max((this.panel.clientHeight - surround) / rows, rows <= mostLabelledRows ? labelledCell : 0);
        const fitting = Math.min((this.box.clientWidth - margin - 20) / columns, fitsHeight, largestCell);
        const side = Math.max(Math.floor(fitting), smallestCell);
        const context = sizeCanvas(this.canvas, margin + columns * side + 2, margin + rows * side + 2);
        const names = ["paper", "ink", "rule", "faint", "written", "written-earlier", "read", "vermilion", "purple", "orange"];
        const palette = Object.fromEntries(names.map((name) => [name, colour(name)]));
        const corner = (index) => this.cornerOf(index, first);
        this.side = side;
        context.fillStyle = palette.faint;
        context.textAlign = "center";
        for (let line = 0; line < Math.max(rows, columns); line += side >= labelledCell ? 1 : 8) {
            context.fillText(line < columns ? line : "", margin + (line + 0.5) * side, margin - 9);
            context.fillText(line < rows ? line + first / columns : "", margin / 2, margin + (line + 0.5) * side);
        }
        for (let index = first; index < end; ++index) {
            if ((index < 0 || index >= this.array.size) && !this.cells.has(index)) {
                continue;
            }
            context.save();
            context.translate(...corner(index));
            context.fillStyle = palette.rule;
            context.fillRect(-1, -1, side + 1, side + 1);
            this.drawCell(context, palette, index);
            context.restore();
        }
        context.strokeStyle = palette.ink;
        context.lineWidth = 2;
        context.strokeRect(...corner(this.chosen), side - 1, side - 1);
    }
}

function buildCells(panel) {
    if (report.localMemory && report.localMemory.arrays.length > 0) {
        return new CellsView(panel, report.localMemory);
    }
    panel.append(element("p", report.localMemory ? "The kernel has no local array." : "Local arrays were not followed."));
    return null;
}
