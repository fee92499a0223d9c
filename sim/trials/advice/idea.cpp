#include "sim/trials/advice/idea.hpp"

#include "sim/report/wording.hpp"
#include "sim/timing/lowering/optimizer/simplify.hpp"

namespace stagesim::sim::advice {

Situation::Situation(const Baseline& baseline) : Baseline(baseline), simplified(baseline.program) {
    prepare(simplified);
    for (const InstructionProfile& instruction : profile.instructions) {
        const Line here{instruction.file, instruction.line};
        counters_[here] += instruction;
        cycles_[here] += instruction.issued + instruction.stalls.total();
        for (const StallCause& cause : instruction.causes) {
            const InstructionProfile& awaited = profile.instructions[cause.index];
            if (const Line there{awaited.file, awaited.line}; there != here) {
                cycles_[there] += cause.cycles;
            }
        }
    }
}

Situation::Line Situation::line_of(LocationId location) const {
    if (location >= program.locations.size() || program.locations[location].file >= program.files.size()) {
        return {};
    }
    const Location& where = program.locations[location];
    return {program.files[where.file].path, where.line};
}

FindingLocation Situation::place(LocationId location) const {
    const Line where = line_of(location);
    const std::string_view source =
        where.second == 0 ? "" : source_line(program, program.locations[location]);
    return {where.first, where.second, "change", std::string(source)};
}

Counters Situation::line(LocationId location) const {
    const auto found = counters_.find(line_of(location));
    return found == counters_.end() ? Counters() : found->second;
}

double Situation::weight(LocationId location) const {
    const auto found = cycles_.find(line_of(location));
    return found == cycles_.end() ? 0 : report::share_of(found->second, profile.resident_cycles);
}

bool Situation::matters(std::initializer_list<Stall> reasons) const {
    std::uint64_t cycles = 0;
    for (const Stall reason : reasons) {
        cycles += profile.total.stalls[reason];
    }
    return report::share_of(cycles, profile.resident_cycles) >= notable_weight;
}

} // namespace stagesim::sim::advice
