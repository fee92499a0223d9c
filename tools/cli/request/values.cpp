#include "tools/cli/request/values.hpp"

#include "sim/inputs/text.hpp"

#include <stagesim/error.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <charconv>

namespace stagesim::tools::request {
namespace {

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

Shard parse_shard(std::string_view text) {
    const std::vector<std::string_view> parts = sim::inputs::split(text, '/');
    const std::uint64_t number = parts.size() == 2 ? sim::inputs::parse_count(parts[0]) : 0;
    if (number == 0 || number > sim::inputs::parse_count(parts[1])) {
        throw Error(
            fmt::format("{} is not of the form I/N, with I from 1 to N", sim::inputs::in_quotes(text)));
    }
    return {number - 1, sim::inputs::parse_count(parts[1])};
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
