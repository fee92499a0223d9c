#include "sim/trials/history/steps/window.hpp"

#include <set>
#include <tuple>

namespace stagesim::sim::history {
namespace {

/// Sizes are counted in numbers, of which a page takes at most 13 bytes for each.
constexpr std::size_t most_numbers_in_window = 90'000;
constexpr std::size_t most_numbers_before_window = 30'000;

std::size_t size_of(const StepLog& log, const Effect& effect) {
    constexpr std::size_t for_any_effect = 8;
    const isa::Type type = effect.kind == Effect::Kind::assignment
                               ? log.variables[effect.target].type
                               : log.arrays[effect.target].field_of(0).type;
    const auto size_of_list = [](const auto& list, bool may_be_short) {
        return may_be_short && is_progression(list) ? 0 : list.size();
    };
    const bool is_narrow = isa::size_of(type) <= sizeof(std::uint32_t);
    const bool are_equal =
        std::ranges::adjacent_find(effect.values, std::not_equal_to()) == effect.values.end();
    return for_any_effect + size_of_list(effect.cells, true) + size_of_list(effect.source_cells, true) +
           (is_narrow ? 1 : 2) *
               size_of_list(effect.values, are_equal || (is_narrow && isa::is_integer(type)));
}

std::size_t size_of(const StepLog& log, const LineStep& step) {
    std::size_t size = 4;
    for (const Effect& effect : step.effects) {
        size += size_of(log, effect);
    }
    return size;
}

/// Goes back through the steps before the window, and tells which effects made something that is still there.
class Survivors {
public:
    Survivors(const StepLog& log, std::uint32_t window_begin) : log_(log), window_begin_(window_begin) {}

    bool survives(const LineStep& step, const Effect& effect) {
        bool is_needed = effect.in_flight_until >= window_begin_;
        const bool is_variable = effect.kind == Effect::Kind::assignment;
        const bool is_own = is_variable || log_.arrays[effect.target].space == isa::Space::private_memory;
        memory::LaneMask lanes = effect.lanes;
        for (std::size_t entry = 0; effect.kind != Effect::Kind::read && entry < effect.values.size();
             ++entry) {
            const std::uint32_t item =
                is_own ? step.wavefront * log_.wavefront_width + memory::first_lane(lanes) : 0;
            is_needed = seen_.emplace(is_variable, effect.target, item, is_variable ? 0 : effect.cells[entry])
                            .second ||
                        is_needed;
            lanes &= lanes - 1;
        }
        return is_needed;
    }

private:
    const StepLog& log_;
    std::uint32_t window_begin_;
    /// Whether it is a variable, the target, the work-item whose own it is, and the cell.
    std::set<std::tuple<bool, std::uint32_t, std::uint32_t, std::int64_t>> seen_;
};

/// Returns for each step whether it is kept. Those with a mark stay whole.
std::vector<bool> thin_out(StepLog& log, std::uint32_t window_begin) {
    std::vector<bool> is_kept(log.steps.size(), true);
    Survivors survivors(log, window_begin);
    std::size_t size = 0;
    for (std::uint32_t number = window_begin; number-- > 0;) {
        LineStep& step = log.steps[number];
        const bool is_marked = std::ranges::count(log.marks, number, &StepMark::step) != 0;
        bool is_needed = is_marked;
        for (const Effect& effect : step.effects) {
            is_needed = (size < most_numbers_before_window && survivors.survives(step, effect)) || is_needed;
        }
        is_kept[number] = is_needed;
        size += is_needed ? size_of(log, step) : 0;
    }
    return is_kept;
}

void drop_steps(StepLog& log, const std::vector<bool>& is_kept) {
    std::vector<std::uint32_t> numbers;
    std::vector<LineStep> kept;
    for (std::size_t number = 0; number < log.steps.size(); ++number) {
        numbers.push_back(kept.size());
        if (is_kept[number]) {
            kept.push_back(std::move(log.steps[number]));
        }
    }
    for (LineStep& step : kept) {
        for (Effect& effect : step.effects) {
            if (std::optional<std::uint32_t>& until = effect.in_flight_until) {
                until = *until < numbers.size() ? numbers[*until] : Effect::never;
            }
        }
    }
    for (StepMark& mark : log.marks) {
        mark.step = numbers[mark.step];
    }
    log.first_whole_step = numbers[log.first_whole_step];
    log.steps = std::move(kept);
}

} // namespace

void keep_window(StepLog& log) {
    if (log.steps.empty()) {
        return;
    }
    std::uint32_t begin = log.marks.empty() ? 0 : std::ranges::max(log.marks, {}, &StepMark::step).step;
    std::size_t end = begin + 1;
    std::size_t size = size_of(log, log.steps[begin]);
    const auto take = [&](std::size_t number, std::size_t limit) {
        const std::size_t with_it = size + size_of(log, log.steps[number]);
        size = with_it <= limit ? with_it : size;
        return with_it <= limit;
    };
    // What led to a fault matters more than what followed it.
    while (begin > 0 && take(begin - 1, most_numbers_in_window / 4 * 3)) {
        --begin;
    }
    while (end < log.steps.size() && take(end, most_numbers_in_window)) {
        ++end;
    }
    while (begin > 0 && take(begin - 1, most_numbers_in_window)) {
        --begin;
    }
    log.is_truncated = log.is_truncated || end < log.steps.size();
    log.steps.resize(end);
    log.first_whole_step = begin;
    drop_steps(log, thin_out(log, begin));
}

} // namespace stagesim::sim::history
