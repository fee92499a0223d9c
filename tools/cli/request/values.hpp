#pragma once

#include <stagesim/options.hpp>
#include <stagesim/verification.hpp>

// The little languages of flags' values. Each parser throws an Error that shows the right form.
namespace stagesim::tools::request {

struct Assignment {
    std::string name;
    std::string value;
};

/// "NAME=VALUE"
Assignment parse_assignment(std::string_view text);
/// "I/N", where I counts from 1.
Shard parse_shard(std::string_view text);
/// "forward", "reverse" or "random:SEED"
Schedule parse_schedule(std::string_view text);
/// "KIND", "KIND:LINE" or "KIND:FILE:LINE"
Suppression parse_suppression(std::string_view text);
/// "cycles=N", "conflicts=N" or "REASON=P%"
void add_budget(Budgets& budgets, std::string_view text);
/// The items between commas, except for commas inside the brackets of a template's name.
std::vector<std::string> parse_list(std::string_view text);

} // namespace stagesim::tools::request
