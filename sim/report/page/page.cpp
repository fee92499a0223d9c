#include "sim/report/escaping.hpp"
#include "sim/report/page/assets/assets.hpp"
#include "sim/report/page/page_data.hpp"

#include <fmt/format.h>

#include <set>

namespace stagesim::sim::page {
namespace {

constexpr std::size_t source_bytes = 400'000;
constexpr std::size_t all_steps_bytes = 1'600'000;
/// In a file longer than this, only the lines near the kernel's own are kept.
constexpr std::size_t longest_whole_file = 60'000;
constexpr std::uint32_t lines_of_context = 3;
constexpr std::size_t longest_source_line = 1'000;

std::set<std::uint32_t> lines_near_kernel(const isa::Program& program, std::uint32_t file) {
    std::set<std::uint32_t> lines;
    for (const isa::Location& location : program.locations) {
        for (std::uint32_t line = location.line - std::min(location.line, lines_of_context);
             location.file == file && line <= location.line + lines_of_context; ++line) {
            lines.insert(line);
        }
    }
    return lines;
}

/// A `pre` element for each file. Lines that are left out stay as empty ones, so that the numbers hold.
std::string source_elements(const isa::Program& program) {
    std::string elements;
    for (std::uint32_t file = 0; file < program.files.size() && elements.size() < source_bytes; ++file) {
        std::string_view rest = program.files[file].text;
        const bool is_whole = rest.size() <= longest_whole_file;
        const std::set<std::uint32_t> kept = lines_near_kernel(program, file);
        // An HTML parser drops the newline that directly follows the tag.
        elements += fmt::format("<pre data-path=\"{}\">\n", report::markup_text(program.files[file].path));
        for (std::uint32_t line = 1; !rest.empty() && elements.size() < source_bytes; ++line) {
            const std::string_view text = isa::take_line(rest);
            if (is_whole || kept.contains(line)) {
                elements += report::markup_text(text.substr(0, longest_source_line));
            }
            elements += '\n';
        }
        elements += "</pre>\n";
    }
    return elements;
}

std::string content_of(const Report& report, bool has_steps) {
    const isa::Program* program = program_of(report);
    return fmt::format("<div id=\"sources\" hidden>\n{}</div>\n<script id=\"data\" "
                       "type=\"application/json\">\n{}</script>\n",
                       program == nullptr ? "" : source_elements(*program), page_data(report, has_steps));
}

/// The kernels of a whole program share the room for steps, and those with errors come first.
std::set<const Report*> launches_with_steps(std::vector<const Report*> launches) {
    std::ranges::stable_partition(launches,
                                  [](const Report* launch) { return launch->count(Severity::error) != 0; });
    std::set<const Report*> chosen;
    std::size_t room = all_steps_bytes;
    for (const Report* const launch : launches) {
        if (const std::size_t bytes = steps_bytes(*launch); bytes <= room) {
            room -= bytes;
            chosen.insert(launch);
        }
    }
    return chosen;
}

/// The script shows one of these in place of the whole, if the address asks for it.
std::string kernel_templates(const Report& report) {
    const std::vector<const Report*> launches = detailed_launches(report);
    const std::set<const Report*> with_steps = launches_with_steps(launches);
    std::string templates;
    for (const Report* const launch : launches) {
        templates += "<template class=\"kernel\">" + content_of(*launch, with_steps.contains(launch)) +
                     "</template>\n";
    }
    return templates;
}

} // namespace
} // namespace stagesim::sim::page

std::string stagesim::to_html(const Report& report) {
    using namespace sim::page;
    return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:">
<link rel="icon" href="data:,">
<title>{} - stagesim</title>
<style>
{}</style>
</head>
<body>
{}{}{}<script>
"use strict";
{}</script>
</body>
</html>
)",
                       sim::report::markup_text(report.kernel), page_assets(".css"), page_assets(".html"),
                       content_of(report, true), kernel_templates(report), page_assets(".js"));
}
