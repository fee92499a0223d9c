#include "tools/cli/request/values.hpp"

#include "sim/inputs/text.hpp"

#include <stagesim/error.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cctype>
#include <charconv>

namespace stagesim::tools::request {
namespace {

std::vector<std::string_view> extent_parts(std::string_view text) {
    return sim::inputs::split(text, text.find(',') == std::string_view::npos ? 'x' : ',');
}

double parse_share(std::string_view text) {
    double percentage = -1;
    const char* const begin = text.data();
    const char* const end = begin + text.size();
    const char* const stop = std::from_chars(begin, end, percentage).ptr;
    if (std::string_view(stop, end) != "%" || !(percentage >= 0 && percentage <= 100)) {
        throw Error(fmt::format("{} is not a share: write it like 20%", sim::inputs::in_quotes(text)));
    }
    return percentage / 100;
}

} // namespace

Assignment parse_assignment(std::string_view text) {
    const std::size_t sign = text.find('=');
    if (sign == std::string_view::npos || sign == 0 || sign + 1 == text.size()) {
        throw Error(fmt::format("{} is not of the form NAME=VALUE", sim::inputs::in_quotes(text)));
    }
    return {std::string(sim::inputs::trim(text.substr(0, sign))), std::string(text.substr(sign + 1))};
}

Extent parse_extent(std::string_view text) {
    std::vector<std::string_view> parts = extent_parts(text);
    const auto is_size = [](std::string_view part) {
        return part.find_first_not_of("0123456789") == std::string_view::npos &&
               part.find_first_not_of('0') != std::string_view::npos;
    };
    if (parts.size() > 3 || !std::ranges::all_of(parts, is_size)) {
        throw Error(
            fmt::format("{} is not a size: write one to three whole numbers above 0, as in 256 or 16,16",
                        sim::inputs::in_quotes(text)));
    }
    parts.resize(3, "1");
    return {sim::inputs::parse_count(parts[0]), sim::inputs::parse_count(parts[1]),
            sim::inputs::parse_count(parts[2])};
}

Extent parse_offset(std::string_view text) {
    std::vector<std::string_view> parts = sim::inputs::split(text, ',');
    if (parts.size() > 3) {
        throw Error(fmt::format("{} is not an offset: write one to three whole numbers, as in 64 or 0,16",
                                sim::inputs::in_quotes(text)));
    }
    parts.resize(3, "0");
    return {sim::inputs::parse_count(parts[0]), sim::inputs::parse_count(parts[1]),
            sim::inputs::parse_count(parts[2])};
}

unsigned dimensions_of(std::string_view text) {
    return extent_parts(text).size();
}

std::uint64_t parse_quantity(std::string_view text) {
    constexpr std::string_view units = "KMGT";
    constexpr unsigned bits_per_unit = 10;
    const std::size_t unit =
        text.size() > 1 ? units.find(static_cast<char>(std::toupper(text.back()))) : std::string_view::npos;
    if (unit == std::string_view::npos) {
        return sim::inputs::parse_count(text);
    }
    std::uint64_t quantity = 0;
    const std::uint64_t factor = std::uint64_t{1} << (bits_per_unit * (unit + 1));
    if (__builtin_mul_overflow(sim::inputs::parse_count(text.substr(0, text.size() - 1)), factor,
                               &quantity)) {
        throw Error(fmt::format("{} is too large", sim::inputs::in_quotes(text)));
    }
    return quantity;
}

Schedule parse_schedule(std::string_view text) {
    constexpr std::string_view random = "random:";
    if (text == "forward" || text == "reverse") {
        return {text == "forward" ? Schedule::Order::forward : Schedule::Order::reverse};
    }
    if (!text.starts_with(random)) {
        throw Error(
            fmt::format("{} is not one of forward, reverse and random:SEED", sim::inputs::in_quotes(text)));
    }
    return {Schedule::Order::random, sim::inputs::parse_count(text.substr(random.size()))};
}

Suppression parse_suppression(std::string_view text) {
    const std::size_t first = text.find(':');
    const std::size_t last = text.rfind(':');
    Suppression suppression{.kind = std::string(text.substr(0, first))};
    if (first != std::string_view::npos) {
        const std::uint64_t line = sim::inputs::parse_count(text.substr(last + 1));
        suppression.line = static_cast<unsigned>(line);
        suppression.file = first < last ? text.substr(first + 1, last - first - 1) : "";
        if (line == 0 || line != suppression.line) {
            throw Error(fmt::format("no file has a line {}", line));
        }
    }
    if (suppression.kind.empty()) {
        throw Error("name the kind of finding, as in data-race:12");
    }
    return suppression;
}

void add_budget(Budgets& budgets, std::string_view text) {
    const Assignment budget = parse_assignment(text);
    std::vector<std::string_view> names(stall_reasons.size());
    std::ranges::transform(stall_reasons, names.begin(), [](Stall reason) { return name_of(reason); });
    if (budget.name == "cycles") {
        budgets.cycles = sim::inputs::parse_count(budget.value);
    } else if (budget.name == "conflicts") {
        budgets.conflicts = sim::inputs::parse_count(budget.value);
    } else if (const auto found = std::ranges::find(names, budget.name); found != names.end()) {
        budgets.stall_shares[stall_reasons[found - names.begin()]] = parse_share(budget.value);
    } else {
        throw Error(fmt::format("there is no budget named {}: choose from cycles, conflicts, {}",
                                sim::inputs::in_quotes(budget.name), fmt::join(names, ", ")));
    }
}

std::vector<std::string> parse_list(std::string_view text) {
    std::vector<std::string> items(1);
    int depth = 0;
    for (const char letter : text) {
        depth += (letter == '<' ? 1 : 0) - (letter == '>' ? 1 : 0);
        if (letter == ',' && depth <= 0) {
            items.emplace_back();
        } else {
            items.back() += letter;
        }
    }
    for (std::string& item : items) {
        item = std::string(sim::inputs::trim(item));
        if (item.empty()) {
            throw Error(fmt::format("the list {} has an empty item", sim::inputs::in_quotes(text)));
        }
    }
    return items;
}

} // namespace stagesim::tools::request
