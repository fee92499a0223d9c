#pragma once

#include <optional>
#include <string>
#include <vector>

namespace stagesim::tests {

enum class Indentation { counts, is_ignored };

/// A quote is right if its lines follow each other somewhere in the original, with a line "..." standing for
/// any number of lines. Gives the line at which it goes wrong, if there is one.
std::optional<std::string> first_misquoted_line(const std::vector<std::string>& quote,
                                                const std::vector<std::string>& original,
                                                Indentation indentation);

} // namespace stagesim::tests
