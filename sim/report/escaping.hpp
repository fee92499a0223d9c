#pragma once

#include <string>
#include <string_view>
#include <vector>

// Escapes users' text so that no output format takes it for markup or a formula.
namespace stagesim::sim::report {

/// Escapes text for the content and attribute values of HTML and SVG.
std::string markup_text(std::string_view text);

/// One line of a CSV file. A cell that a spreadsheet would take for a formula gets an apostrophe in front.
std::string csv_line(const std::vector<std::string>& cells);

} // namespace stagesim::sim::report
