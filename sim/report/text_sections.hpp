#pragma once

#include "sim/report/terminal.hpp"

#include <stagesim/report.hpp>

// The longer parts of the text report.
namespace stagesim::sim::report {

void write_findings(Terminal& out, const Report& report, const TextOptions& options);
void write_advice(Terminal& out, const Report& report);
/// Source lines with their instructions.
void write_listing(Terminal& out, const Profile& profile, const TextOptions& options);

/// Writes a source line after its line number, as a compiler quotes it.
void quote_line(Terminal& out, unsigned line, std::string_view source, std::string_view role = {});
/// "reduce.cl:12"
std::string place_text(const std::string& file, unsigned line);
/// The outcome of `verify`, and how to reproduce its counterexample.
std::string verification_text(const Verification& verification, bool uses_colour = false);

} // namespace stagesim::sim::report
