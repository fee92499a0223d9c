#pragma once

#include <stagesim/options.hpp>

// The little languages of flags' values. Each parser throws an Error that shows the right form.
namespace stagesim::tools::request {

struct Assignment {
    std::string name;
    std::string value;
};

/// "NAME=VALUE"
Assignment parse_assignment(std::string_view text);
/// "64", "16,16" or "16x16x4"
Extent parse_extent(std::string_view text);
/// "64" or "0,16". Dimensions that are left out are 0.
Extent parse_offset(std::string_view text);
/// How many sizes the text of an extent has.
unsigned dimensions_of(std::string_view text);
/// "4096", or "4K", "16M", "2G" in powers of 1024.
std::uint64_t parse_quantity(std::string_view text);
/// "forward", "reverse" or "random:SEED"
Schedule parse_schedule(std::string_view text);
/// "KIND", "KIND:LINE" or "KIND:FILE:LINE"
Suppression parse_suppression(std::string_view text);
/// "cycles=N", "conflicts=N" or "REASON=P%"
void add_budget(Budgets& budgets, std::string_view text);
/// The items between commas, except for commas inside the brackets of a template's name.
std::vector<std::string> parse_list(std::string_view text);

} // namespace stagesim::tools::request
