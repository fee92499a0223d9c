#include "sim/trials/history/steps/marks.hpp"

#include "sim/findings/kind.hpp"
#include "sim/trials/history/watch.hpp"

namespace stagesim::sim::history {
namespace {

/// The entry in which the party's work-item, or any actor if it names none, touches the element.
std::optional<StepMark> touch_in(const StepLog& log, const Effect& effect, std::uint32_t position,
                                 const ArrayElement& element, std::optional<unsigned> lane) {
    const auto find_cell = [&](std::uint32_t array, const std::vector<std::int64_t>& cells,
                               std::size_t from) {
        const bool is_that_array = log.arrays[array].name == element.array;
        return is_that_array ? std::find(cells.begin() + from, cells.end(),
                                         log.arrays[array].cell_at(element.byte_offset)) -
                                   cells.begin()
                             : std::ssize(cells);
    };
    if (effect.kind == Effect::Kind::assignment ||
        (lane && effect.lanes != 0 && !memory::has_lane(effect.lanes, *lane))) {
        return std::nullopt;
    }
    const bool is_one_entry = lane && effect.lanes != 0;
    const std::size_t first = is_one_entry ? std::popcount(effect.lanes & memory::first_lanes(*lane)) : 0;
    std::size_t entry = find_cell(effect.target, effect.cells, first);
    if (entry == effect.cells.size() && effect.kind == Effect::Kind::copy) {
        entry = find_cell(effect.source, effect.source_cells, 0);
    }
    if (entry == effect.cells.size() || (is_one_entry && entry != first)) {
        return std::nullopt;
    }
    return StepMark{.lane = lane, .entry = {{position, entry}}};
}

bool fits_role(const Effect& effect, const std::string& role) {
    return (role != "read" || effect.kind == Effect::Kind::read) &&
           (role != "write" || effect.kind != Effect::Kind::read);
}

/// The steps in which the party may have acted: those that touch the element, or else all on its line.
std::vector<StepMark> candidates_for(const StepLog& log, const Participant& party,
                                     const std::optional<ArrayElement>& element) {
    std::vector<StepMark> on_line;
    std::vector<StepMark> touches;
    const std::uint64_t item = linear_number(party.work_item.value_or(Position{}), log.group_size);
    const std::optional<unsigned> lane =
        party.work_item ? std::optional<unsigned>(item % log.wavefront_width) : std::nullopt;
    for (std::uint32_t number = 0; number < log.steps.size(); ++number) {
        const LineStep& step = log.steps[number];
        if (lane && (step.wavefront != item / log.wavefront_width || !memory::has_lane(step.lanes, *lane))) {
            continue;
        }
        const bool is_on_line =
            step.line == party.location.line && log.files[step.file] == party.location.file;
        if (is_on_line) {
            on_line.push_back({number, lane, std::nullopt, party.location.role});
        }
        for (std::uint32_t position = 0; is_on_line && element && position < step.effects.size();
             ++position) {
            const Effect& effect = step.effects[position];
            if (const auto touch = fits_role(effect, party.location.role)
                                       ? touch_in(log, effect, position, *element, lane)
                                       : std::nullopt) {
                touches.push_back({number, lane, touch->entry, party.location.role});
            }
        }
    }
    return touches.empty() ? on_line : touches;
}

/// Whether the two can be the pair of the witness: no barrier, or no wait, lies between them.
bool can_meet(const StepLog& log, const StepMark& earlier, const StepMark& later) {
    const LineStep& step = log.steps[earlier.step];
    const bool is_in_flight =
        earlier.entry && step.effects[earlier.entry->first].in_flight_until > later.step;
    return is_in_flight || step.phase == log.steps[later.step].phase;
}

bool is_flagged(const StepLog& log, const StepMark& mark) {
    const Effect* const effect = mark.entry ? &log.steps[mark.step].effects[mark.entry->first] : nullptr;
    return effect != nullptr && mark.lane &&
           memory::has_lane(effect->out_of_bounds | effect->stale, *mark.lane);
}

} // namespace

std::vector<StepMark> find_marks(const StepLog& log, const Finding& finding, const Position& group) {
    std::vector<std::vector<StepMark>> parties;
    for (const Participant& party : finding.witness.participants) {
        std::vector<StepMark> candidates = candidates_for(log, party, finding.witness.element);
        if (std::ranges::any_of(candidates, [&](const StepMark& mark) { return is_flagged(log, mark); })) {
            std::erase_if(candidates, [&](const StepMark& mark) { return !is_flagged(log, mark); });
        }
        if (party.group.value_or(group) == group && !candidates.empty()) {
            parties.push_back(std::move(candidates));
        }
    }
    if (parties.size() == 1 && findings::kind_of(finding) == findings::Kind::wrong_output) {
        return {parties.front().back()};
    }
    for (const StepMark& later : parties.size() == 2 ? parties.back() : std::vector<StepMark>()) {
        const auto after = std::ranges::upper_bound(parties.front(), later.step, {}, &StepMark::step);
        if (after != parties.front().begin() && can_meet(log, *(after - 1), later)) {
            return {*(after - 1), later};
        }
    }
    std::vector<StepMark> marks(parties.size());
    std::ranges::transform(parties, marks.begin(),
                           [](const std::vector<StepMark>& candidates) { return candidates.front(); });
    return marks;
}

} // namespace stagesim::sim::history
