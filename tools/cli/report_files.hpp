#pragma once

#include "tools/cli/flags/command.hpp"
#include "tools/support/console/output_files.hpp"

#include <stagesim/options.hpp>
#include <stagesim/report.hpp>

#include <map>

namespace stagesim::tools::cli {

/// The files that a report is written to, beside its text.
class ReportFiles {
public:
    /// They refer to this object.
    void add_flags(flags::FlagGroup& group);
    /// Whether any file was asked for.
    bool is_wanted() const;
    /// The options, with what the chosen formats need.
    Options completed(Options options) const;
    /// The report is read when the files are committed.
    void add_to(console::OutputFiles& files, const Report& report) const;

private:
    /// By flag.
    std::map<std::string_view, std::string> paths_;
    std::optional<Position> group_;
};

} // namespace stagesim::tools::cli
