#include "sim/trials/left_out/needs.hpp"

#include "isa/program/setting_names.hpp"
#include "sim/checks/fault.hpp"
#include "sim/inputs/scalar.hpp"
#include "sim/report/wording.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace stagesim::sim::left_out {
namespace {

/// The sizes that the numbers suggest, each with its formula.
using Sizes = std::map<std::uint64_t, std::string>;

/// Whether the launch is this number rounded up to whole work-groups, along x or y, and mostly fills it.
bool is_side_of(const Launch& launch, std::uint64_t number) {
    return std::ranges::any_of(std::array{0U, 1U}, [&](unsigned dimension) {
        const std::uint64_t side = launch.global[dimension];
        return number <= side && number > side / 2 && side - number < launch.local[dimension];
    });
}

Sizes suggested_sizes(std::span<const std::pair<std::string, std::uint64_t>> numbers, const Launch& launch) {
    Sizes sizes;
    for (const auto& [name, number] : numbers) {
        sizes.try_emplace(number, name);
    }
    const auto add_product = [&](const auto& one, const auto& other) {
        if (std::uint64_t product = 0; !__builtin_mul_overflow(one.second, other.second, &product)) {
            sizes.try_emplace(product, fmt::format("{} * {}", one.first, other.first));
        }
    };
    for (std::size_t first = 0; first < numbers.size(); ++first) {
        for (const auto& other : numbers.subspan(first + 1)) {
            add_product(numbers[first], other);
        }
    }
    // A matrix is taken to be square only if a single number gives the launch's sides.
    const auto is_side = [&](const auto& number) {
        return is_side_of(launch, number.second);
    };
    if (std::ranges::count_if(numbers, is_side) == 1) {
        const auto& side = *std::ranges::find_if(numbers, is_side);
        add_product(side, side);
    }
    return sizes;
}

bool is_a_little_past(std::uint64_t need, std::uint64_t size, const Launch& launch) {
    constexpr std::uint64_t near_share = 4;
    const std::uint64_t excess = need - size;
    // A launch is rounded up to whole work-groups, which can add much to a small size.
    const bool is_rounded_up =
        need % launch.local.x == 0 && excess < launch.local.x && size >= need / near_share;
    // A multiple is more likely so many rows.
    return need % size != 0 && (excess <= size / near_share || is_rounded_up);
}

/// The size that the need has just missed; null if there is none, or if it meets one.
const Sizes::value_type* missed_size(const Sizes& sizes, const Need& need, const inputs::LeftOut& buffer,
                                     const Launch& launch) {
    // A kernel that loads vectors may still be told how many scalars there are.
    const std::uint64_t components = inputs::is_uniform(buffer.element) ? buffer.element.fields.size() : 1;
    const std::array counts{need.elements, need.elements * components};
    if (sizes.contains(counts[0]) || sizes.contains(counts[1])) {
        return nullptr;
    }
    for (const std::uint64_t count : counts) {
        const auto above = sizes.lower_bound(count);
        if (above == sizes.begin()) {
            continue;
        }
        const Sizes::value_type& below = *std::prev(above);
        // A need a little short of one size, as a stencil's is, says nothing about a smaller one.
        const bool is_nearer_above = above != sizes.end() && above->first - count < count - below.first;
        if (!is_nearer_above && is_a_little_past(count, below.first, launch)) {
            return &below;
        }
    }
    return nullptr;
}

Finding mismatch_of(const Runner& runner, std::span<const MeasuredNeed* const> needs,
                    const Sizes::value_type& size) {
    const checks::CheckedLaunch& launch = runner.launch();
    checks::Fault fault{.kind = findings::Kind::size_mismatch};
    std::vector<std::string> names;
    for (const MeasuredNeed* measured : needs) {
        names.push_back(measured->need.buffer);
        fault.sites.push_back({measured->furthest.instruction, measured->furthest.writes ? "write" : "read"});
    }
    const MeasuredNeed& first = *needs.front();
    const inputs::LeftOut& buffer = runner.buffers()[first.buffer];
    const std::uint64_t address = buffer.address + first.need.bytes - buffer.element.bytes;
    std::string amount = report::counted(first.need.elements, "element");
    if (first.need.elements < size.first) {
        amount += fmt::format(" ({})",
                              report::counted(first.need.elements * buffer.element.fields.size(), "number"));
    }
    fault.description = {
        .parties = {{fault.sites.front(), first.furthest.group, first.furthest.actor}},
        .address = address,
        .message = fmt::format("{} {}s {}, so {} must hold {}, but {} is {}",
                               launch.actor_name(first.furthest.group, first.furthest.actor),
                               fault.sites.front().role, launch.element_name(address), report::listed(names),
                               amount, size.second, report::grouped(size.first)),
        .explanation = fmt::format(
            "If that is the size, the kernel runs past the end: guard the index. No size was given, so "
            "give the real one with {} to be sure.",
            isa::name_of(isa::Setting::argument))};
    return to_finding(launch, fault);
}

} // namespace

std::vector<MeasuredNeed> measure_needs(const Runner& runner, std::span<const Run> runs) {
    std::vector<MeasuredNeed> needs;
    for (std::size_t position = 0; position < runner.buffers().size(); ++position) {
        const inputs::LeftOut& buffer = runner.buffers()[position];
        MeasuredNeed measured{{buffer.name}, position};
        for (const Run& run : runs) {
            for (const checks::Reach& reach : runner.reach_into(position, run)) {
                measured.furthest = reach.end > measured.furthest.end ? reach : measured.furthest;
            }
            measured.need.follows_contents |= (run.outgrown & only(position)) != 0;
        }
        if (buffer.has_size || measured.furthest.end == 0) {
            continue;
        }
        measured.need.elements = (measured.furthest.end + buffer.element.bytes - 1) / buffer.element.bytes;
        measured.need.bytes = measured.need.elements * buffer.element.bytes;
        const auto reaches_as_far = [&](const Run& run) {
            return std::ranges::count(runner.reach_into(position, run), measured.furthest.end,
                                      &checks::Reach::end) > 0;
        };
        measured.need.follows_contents |=
            runner.influence().of_instruction[measured.furthest.instruction].any() != 0 &&
            !std::ranges::all_of(runs, reaches_as_far);
        needs.push_back(std::move(measured));
    }
    return needs;
}

std::vector<Finding> size_mismatches(const Runner& runner, std::span<const MeasuredNeed> needs,
                                     std::span<const std::pair<std::string, std::uint64_t>> numbers) {
    const Sizes sizes = suggested_sizes(numbers, runner.launch().range);
    std::map<std::pair<std::uint64_t, std::uint64_t>, std::vector<const MeasuredNeed*>> by_size_and_need;
    for (const MeasuredNeed& measured : needs) {
        const inputs::LeftOut& buffer = runner.buffers()[measured.buffer];
        // A local array is sized by the work-group, and not by the data.
        if (buffer.is_local || measured.need.follows_contents) {
            continue;
        }
        const auto* const size = missed_size(sizes, measured.need, buffer, runner.launch().range);
        // A table of the starts of n rows, which bound a loop, has one more entry for the end of the last.
        const bool holds_row_starts = size != nullptr && measured.need.elements == size->first + 1 &&
                                      (runner.influence().loop_counts & only(measured.buffer)) != 0 &&
                                      isa::is_integer(buffer.element.fields.front().type);
        if (size != nullptr && !holds_row_starts) {
            by_size_and_need[{size->first, measured.need.elements}].push_back(&measured);
        }
    }
    std::vector<Finding> warnings;
    warnings.reserve(by_size_and_need.size());
    for (const auto& [key, alike] : by_size_and_need) {
        warnings.push_back(mismatch_of(runner, alike, *sizes.find(key.first)));
    }
    return warnings;
}

} // namespace stagesim::sim::left_out
